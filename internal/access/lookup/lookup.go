// Package lookup is `caller.lookup`: it reads what a token does not carry, such
// as memberships, from a database or an API, and keeps each answer for `ttl`.
package lookup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/outbound/lease"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

// SourcePrefix goes before an issuer, in the name of its lookup's source.
const SourcePrefix = "lookup:"

const (
	// cacheBytes bounds each issuer's cached answers.
	cacheBytes = 64 << 20
	// prompt is the time in which a healthy source answers.
	prompt = 50 * time.Millisecond
	// maxSlow bounds the keys that are remembered as slow.
	maxSlow = 100_000
)

// Lookup is one issuer's. It has a cache of its own, as two issuers may use the same subjects.
type Lookup struct {
	source  source
	ttl     time.Duration
	monitor *runner.Monitor
	answers *lease.Cache[access.Rows]
	// slow holds the keys whose read was not prompt, until one of them succeeds.
	slow *otter.Cache[cacheKey, struct{}]
}

// Options describes one issuer's lookup. Exactly one of SQL and HTTP is set.
type Options struct {
	Issuer string
	SQL    *SQL
	HTTP   *HTTP
	// TTL is how long an answer is kept. With none, the source is asked on every call.
	TTL time.Duration
}

// SQL is a query that takes the lookup's arguments as its parameters.
type SQL struct {
	URL, Query string
	// Parameters is the number of arguments.
	Parameters int
}

// HTTP is an endpoint that takes the lookup's arguments as {1}, {2} and so on.
type HTTP struct {
	Endpoint outbound.Options
	// Rows is a JSON Pointer to the rows in a reply.
	Rows string
}

// Open prepares a lookup and adds it to run. It connects to nothing, so a
// source that is down cannot stop the start.
func Open(opts Options, pools *sqldb.Pools, run *runner.Runner) (*Lookup, error) {
	source, err := openSource(opts, pools)
	if err != nil {
		return nil, fmt.Errorf("the lookup of issuer %s: %w", opts.Issuer, err)
	}
	return newLookup(opts.Issuer, source, opts.TTL, run), nil
}

func newLookup(issuer string, source source, ttl time.Duration, run *runner.Runner) *Lookup {
	l := &Lookup{
		source: source, ttl: ttl,
		answers: lease.NewCache[access.Rows](cacheBytes),
		slow:    otter.Must(&otter.Options[cacheKey, struct{}]{MaximumSize: maxSlow}),
	}
	l.monitor = run.Add(runner.Spec{Name: SourcePrefix + issuer, Kind: "lookup", Role: runner.Live}, l)
	return l
}

// Load implements runner.Source.
func (l *Lookup) Load(ctx context.Context) (runner.Result, error) {
	return runner.Result{Lag: l.ttl, Schedule: runner.Schedule{Next: runner.ProbeEvery}}, l.source.probe(ctx)
}

// cacheKey is a hash of all that an answer may depend on.
type cacheKey [sha256.Size]byte

func (l *Lookup) keyOf(id *access.Identity, args []any) cacheKey {
	return sha256.Sum256(fmt.Appendf(nil, "%#v %q", args, l.source.toldOf(id)))
}

// RowsIfPrompt implements access.Lookup. A read that it gives up on runs on, for the calls to come.
func (l *Lookup) RowsIfPrompt(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	key, patience := l.keyOf(id, args), prompt
	if _, slow := l.slow.GetIfPresent(key); slow {
		patience = 0
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	rows, expires, err := l.Rows(ctx, id, args)
	if patience > 0 && errors.Is(err, context.DeadlineExceeded) {
		l.slow.Set(key, struct{}{})
	}
	return rows, expires, err
}

// Rows implements access.Lookup.
func (l *Lookup) Rows(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	key := l.keyOf(id, args)
	answer, err := l.answers.Get(ctx, string(key[:]), func(ctx context.Context) (lease.Lease[access.Rows], error) {
		// A membership may be removed just after the source has read it, so the ttl runs from here.
		expires := time.Now().Add(l.ttl)
		var rows []tabular.Value
		err := l.monitor.Call(func() (err error) {
			rows, err = l.source.read(ctx, id, args)
			if err == nil && len(rows) > access.MaxIDs {
				err = fmt.Errorf("the answer has over %d rows", access.MaxIDs)
			}
			return err
		})
		if err != nil {
			return lease.Lease[access.Rows]{}, err
		}
		l.slow.Invalidate(key)
		objects := decode(rows)
		return lease.Lease[access.Rows]{Value: access.NewRows(objects), Expires: expires, Size: access.SizeOf(objects)}, nil
	})
	return answer.Value, answer.Expires, err
}

func decode(rows []tabular.Value) []any {
	objects := make([]any, len(rows))
	for i, row := range rows {
		objects[i] = row.Any()
	}
	return objects
}
