package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

// leastMaxAge is the default max_age, unless three full-read periods are longer.
const leastMaxAge = 15 * time.Minute

var errNoGoodRow = errors.New("every row of the query is bad")

// sqlFeed copies a query's rows. A full read is the truth; between two, a poller brings changes sooner.
type sqlFeed struct {
	cfg    *config.SQL
	mapper *table.Mapper
	log    *slog.Logger
	// patience is the least silence after which a read is given up.
	patience time.Duration
}

func newSQLFeed(category *config.Category, log *slog.Logger) (Feed, error) {
	db, err := sqldb.Open(category.SQL.URL)
	if err != nil {
		return nil, err
	}
	db.Close()
	return &sqlFeed{category.SQL, table.NewMapper(category), log, leastPatience}, nil
}

// sqlRun is a feed at work on one store.
type sqlRun struct {
	*sqlFeed
	db     *sqldb.DB
	store  records.Store
	source *health.Source
	reads  watchdog
	// turn is held by a poll from its read to its Update, and by a full read until
	// the store has begun its Replace. So a poll's rows are either in the store
	// before the full read looks at the database, or are read after it began.
	turn sync.Mutex
	// took is how long the last full read kept the database busy.
	took time.Duration
	// bad is how many rows it left out.
	bad int
}

func (f *sqlFeed) start(store records.Store, source *health.Source) (*sqlRun, error) {
	db, err := sqldb.Open(f.cfg.URL)
	if err != nil {
		source.Failed(err)
		return nil, err
	}
	return &sqlRun{sqlFeed: f, db: db, store: store, source: source, reads: watchdog{least: f.patience}}, nil
}

func (f *sqlFeed) Once(ctx context.Context, store records.Store, source *health.Source) error {
	r, err := f.start(store, source)
	if err != nil {
		return err
	}
	defer r.db.Close()
	return r.refresh(ctx, nil)
}

func (f *sqlFeed) Run(ctx context.Context, store records.Store, source *health.Source) {
	failures := outage{log: f.log, what: "reading the query"}
	r, err := f.start(store, source)
	if err != nil {
		failures.note(ctx, err)
		return
	}
	defer r.db.Close()
	var polling sync.WaitGroup
	defer polling.Wait()

	var waiting *poller // until the first good load
	overrun := make(chan struct{}, 1)
	if f.cfg.UpdatedAt != "" {
		waiting = r.newPoller(overrun)
	}
	for ctx.Err() == nil {
		err := r.refresh(ctx, waiting)
		if retry := failures.note(ctx, err); err != nil {
			// Time spent waiting on a broken database is no measure of the work that it did.
			pause := min(max(retry, restFactor*r.took), max(f.cfg.Refresh, firstRetry))
			if errors.Is(err, errNoGoodRow) {
				pause = max(pause, restFactor*r.took)
			}
			sleep(ctx, pause)
			continue
		}
		if p := waiting; p != nil {
			waiting = nil
			polling.Go(func() { p.follow(ctx) })
		}
		r.rest(ctx, overrun)
	}
}

// rest waits for the next full read. More changes than a poll takes bring that forward.
func (r *sqlRun) rest(ctx context.Context, overrun <-chan struct{}) {
	due := time.After(r.cfg.Refresh)
	sleep(ctx, restFactor*r.took)
	select {
	case <-due:
	case <-overrun:
	case <-ctx.Done():
	}
}

// refresh makes one full read. A poller that has yet to start gets its cursor just before.
func (r *sqlRun) refresh(ctx context.Context, waiting *poller) error {
	r.took = 0
	start := time.Now()
	plan, err := r.plan(ctx)
	if err == nil && waiting != nil {
		err = waiting.begin(ctx, plan)
	}
	size := 0
	if err == nil {
		size, err = r.replace(ctx, plan)
	}
	if err != nil {
		r.source.Failed(err)
		return err
	}
	maxAge := r.cfg.MaxAge
	if maxAge == 0 {
		period := time.Since(start) + max(r.cfg.Refresh, restFactor*r.took)
		maxAge = max(leastMaxAge, 3*period)
	}
	r.source.Loaded(size, maxAge)
	r.log.DebugContext(ctx, "read the query", "rows", size, "took", r.took)
	return nil
}

func (r *sqlRun) replace(ctx context.Context, plan *plan) (int, error) {
	r.turn.Lock()
	begun := sync.OnceFunc(r.turn.Unlock)
	defer begun()
	return replace(ctx, r.store, r.source, func(emit func(*records.Record) bool) error {
		begun()
		defer func(start time.Time) { r.took += time.Since(start) }(time.Now())
		return r.readAll(ctx, plan, emit)
	})
}

// readAll leaves out a bad row: whoever can edit one could otherwise stop every refresh,
// and with it other people's deletions. Where all rows are bad, the query is at fault.
func (r *sqlRun) readAll(ctx context.Context, plan *plan, emit func(*records.Record) bool) error {
	var record records.Record
	var firstBad error
	good, bad := 0, 0
	all := sqldb.Statement{SQL: "select " + r.db.List(plan.columns) + " from " + plan.from}
	err := r.reads.scan(ctx, r.db, all, func(row []table.Value) bool {
		if plan.isDeleted(row) {
			return true
		}
		if err := r.mapper.Map(row, &record); err != nil {
			if bad++; bad == 1 {
				firstBad = withID(row, err)
			}
			return true
		}
		good++
		return emit(&record)
	})
	switch {
	case err != nil:
		return err
	case bad > 0 && good == 0:
		return fmt.Errorf("%w: %w", errNoGoodRow, firstBad)
	case bad > 0 && bad != r.bad:
		r.log.WarnContext(ctx, "bad rows are left out", "rows", bad, "first", firstBad)
	}
	r.bad = bad
	return nil
}

func withID(row []table.Value, err error) error {
	if row[0].Text == "" {
		return err
	}
	return fmt.Errorf("in the row with the id %.64q, %w", row[0].Text, err)
}
