package feed

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

const (
	// leastMaxAge is the default max_age, unless three full-read periods are longer.
	leastMaxAge = 15 * time.Minute
	// restFactor is how many times as long as a full read took its database is then left alone.
	restFactor = 10
)

// SQL describes a query whose rows are copied into a store.
type SQL struct {
	// URL names the database, in a form that sqldb.Open takes.
	URL    string
	Query  string
	Schema mapping.Schema
	// UpdatedAt, if set, is the column by which changes are polled between full reads.
	UpdatedAt string
	// Deleted, if set, is the column that marks a row as deleted.
	Deleted string
	// Refresh is the pause between full reads.
	Refresh time.Duration
	// MaxAge is how long the last good read is served once reads are failing.
	// Zero means 15 minutes, or three full-read periods if that is longer.
	MaxAge time.Duration
}

// sqlSource copies all of a query's rows. A full read is the truth; between two, a poller brings changes sooner.
type sqlSource struct {
	*query
	// poller is nil where the category has no updated_at.
	poller *poller
	// rowsRead counts the rows of all full reads of this database, other categories' too.
	rowsRead *atomic.Int64
	// rested is when the database has had its rest after the last read.
	rested time.Time
	// early is set if the last read was brought forward by the poller, and hurried if the next one is.
	early, hurried bool
}

func newSQLFeed(options SQL, store records.Store, db *sqldb.DB, rowsRead *atomic.Int64) Feed {
	q := &query{options: options, mapper: mapping.New(options.Schema), db: db, store: store, turn: make(chan struct{}, 1)}
	s := &sqlSource{query: q, rowsRead: rowsRead}
	if q.options.UpdatedAt == "" {
		return Feed{Reads: s}
	}
	s.poller = &poller{query: q, overrun: make(chan struct{}, 1)}
	return Feed{Reads: s, Polls: s.poller}
}

// Watch brings a full read forward where there were more changes than a poll takes.
// It never does so twice in a row, so a table that is always that busy still gets its pause.
func (s *sqlSource) Watch(ctx context.Context) {
	var overrun <-chan struct{}
	if s.poller != nil && !s.early {
		overrun = s.poller.overrun
	}
	select {
	case <-time.After(time.Until(s.rested)):
	case <-ctx.Done():
		return
	}
	select {
	case <-overrun:
		s.hurried = true
	case <-ctx.Done():
	}
}

// Load implements runner.Source.
func (s *sqlSource) Load(ctx context.Context) (runner.Result, error) {
	s.early, s.hurried = s.hurried, false
	began := time.Now()
	read := fullRead{sqlSource: s}
	got, err := read.run(ctx)
	rest := restFactor * read.took
	s.rested = time.Now().Add(rest)
	pause := max(s.options.Refresh, rest)
	if errors.Is(err, mapping.ErrNoGoodRow) {
		return runner.Result{Schedule: runner.Schedule{Next: pause, Rest: rest}}, err
	}
	if err != nil {
		// Time spent waiting on a broken database is no measure of the work that it did.
		return runner.Result{Schedule: runner.Schedule{Next: s.options.Refresh, Rest: min(read.took, s.options.Refresh)}}, err
	}
	took := time.Since(began)
	return runner.Result{
		Size: got.rows, LeftOut: read.bad.Count, Warnings: append(leftOut(&read.bad), s.advice(ctx, got)...),
		// A row that is removed just after one read has passed it goes at the end of the next.
		Lag:      took + pause + took,
		MaxAge:   cmp.Or(s.options.MaxAge, max(leastMaxAge, 3*(took+pause))),
		Schedule: runner.Schedule{Next: pause},
	}, nil
}

// fullRead is one load of a sqlSource.
type fullRead struct {
	*sqlSource
	// took is how long the read kept the database busy.
	took time.Duration
	bad  mapping.BadRows
}

func (r *fullRead) run(ctx context.Context) (counts, error) {
	unlock, err := r.lock(ctx)
	if err != nil {
		return counts{}, err
	}
	begun := sync.OnceFunc(unlock)
	defer begun()
	if r.poller != nil {
		r.poller.beforeFullRead(ctx)
	}
	return replace(ctx, r.store, func(emit func(*records.Record) bool) error {
		begun()
		release, err := r.awaitConnection(ctx)
		if err != nil {
			return err
		}
		defer release()
		defer func(start time.Time) { r.took += time.Since(start) }(time.Now())
		return r.scan(ctx, emit)
	})
}

// awaitConnection waits behind the full reads of other categories. That is no
// silence while those are getting rows, but it is if the database has gone quiet.
func (r *fullRead) awaitConnection(ctx context.Context) (release func(), err error) {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		last := r.rowsRead.Load()
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-waiting.Done():
				return
			case <-ticks:
			}
			if now := r.rowsRead.Load(); now != last {
				last = now
				runner.AttemptOf(ctx).Advance(0)
			}
		}
	}()
	return r.db.Reserve(ctx, sqldb.FullRead)
}

func (r *fullRead) scan(ctx context.Context, emit func(*records.Record) bool) error {
	plan, err := r.plan(ctx)
	if err != nil {
		return err
	}
	attempt := runner.AttemptOf(ctx)
	var record records.Record
	good := 0
	r.bad = mapping.BadRows{}
	all := sqldb.Statement{SQL: "select " + r.db.List(plan.columns) + " from " + r.from()}
	_, err = r.db.Scan(ctx, all, func(row []tabular.Value) bool {
		r.rowsRead.Add(1)
		attempt.Advance(0)
		if plan.isDeleted(row) {
			return true
		}
		if err := r.mapper.Map(row, &record); err != nil {
			r.bad.Add(mapping.WithID(row, err))
			return true
		}
		good++
		return emit(&record)
	})
	return cmp.Or(err, r.bad.Err(good))
}
