package feed

import (
	"context"
	"flag"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

func TestMain(m *testing.M) {
	defer dbtest.Shutdown()
	_ = flag.Set("test.parallel", "16") // these tests mostly wait
	m.Run()
}

// rig is a feed at work on the memory engine, which it watches and can hold up.
type rig struct {
	records.Backend
	t      *testing.T
	store  records.Store
	feed   Feed
	runner *runner.Runner
	source *runner.Monitor

	replaces atomic.Int64
	// onRow is called for each row of a full read.
	onRow atomic.Pointer[func()]

	mu      sync.Mutex
	updated []string
	logged  strings.Builder
}

func newRig[O File | SQL](t *testing.T, options O) *rig {
	t.Helper()
	engine := memory.New(nil, "")
	r := &rig{Backend: engine, t: t, store: engine}
	var pools sqldb.Pools
	t.Cleanup(pools.Close)
	var err error
	switch options := any(options).(type) {
	case File:
		r.feed, err = NewFile(options, r)
	case SQL:
		r.feed, err = NewFactory(&pools).NewSQL(options, r)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.runner = runner.New(slog.New(slog.NewTextHandler(r, nil)))
	r.source = r.runner.Add(runner.Spec{Name: "reads"}, r.feed.Reads)
	if r.feed.Polls != nil {
		r.runner.Add(runner.Spec{Name: "polls", Role: runner.Poll, After: r.source}, r.feed.Polls)
	}
	return r
}

// run returns once the first load has ended.
func run[O File | SQL](t *testing.T, options O) *rig {
	t.Helper()
	r := newRig(t, options)
	var running sync.WaitGroup
	running.Go(func() { r.runner.Run(t.Context()) })
	t.Cleanup(running.Wait)
	r.await("the first load", func() bool { return r.source.Status().Settled })
	return r
}

func (r *rig) once() error {
	_, err := r.feed.Reads.Load(r.t.Context())
	return err
}

func (r *rig) Replace(ctx context.Context, rows records.Rows) error {
	defer r.replaces.Add(1)
	return r.store.Replace(ctx, func(yield func(*records.Record, error) bool) {
		rows(func(record *records.Record, err error) bool {
			if hook := r.onRow.Load(); hook != nil {
				(*hook)()
			}
			return yield(record, err)
		})
	})
}

func (r *rig) Update(ctx context.Context, changes []records.Change) error {
	r.mu.Lock()
	for _, change := range changes {
		r.updated = append(r.updated, change.ID)
	}
	r.mu.Unlock()
	return r.store.Update(ctx, changes)
}

func (r *rig) takeUpdated() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	ids := slices.Sorted(slices.Values(r.updated))
	r.updated = nil
	return strings.Join(ids, " ")
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.logged.Write(line)
}

func (r *rig) log() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.logged.String()
}

func (r *rig) find(scope access.Scope, query string) string {
	answer, err := backendtest.Ask(r, scope, query)
	if err != nil {
		return err.Error()
	}
	answer.Close = nil
	return backendtest.Summary(answer)
}

func (r *rig) expect(query, want string) {
	r.t.Helper()
	if got := r.find(backendtest.Staff, query); got != want {
		r.t.Errorf("%q finds %q, want %q\n%s", query, got, want, r.log())
	}
}

func (r *rig) awaitFound(query, want string) {
	r.t.Helper()
	r.await(query+" to find "+want, func() bool { return r.find(backendtest.Staff, query) == want })
}

func (r *rig) awaitFailure(part string) {
	r.t.Helper()
	r.await("a failure that says "+part, func() bool {
		err := r.source.Status().Outage.Err
		return err != nil && strings.Contains(err.Error(), part)
	})
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s\n%s", what, r.log())
		}
	}
}
