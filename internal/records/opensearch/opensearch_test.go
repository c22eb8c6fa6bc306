package opensearch

import (
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/testenv/searchtest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	searchtest.StopShared()
	os.Exit(code)
}

// rig is the suite's category, under a prefix of its own.
type rig struct {
	t *testing.T
	*Cluster
	store   *Store
	backend *Backend
}

func suiteCategory() Category {
	return Category{Name: backendtest.Category, Schema: backendtest.Schema()}
}

func newConfig(t *testing.T) Options {
	t.Helper()
	url, prefix := searchtest.Shared(t)
	return Options{URL: url, Prefix: prefix, Shards: 1, ProbeTimeout: time.Minute}
}

func newRig(t *testing.T, cfg Options, category Category) *rig {
	t.Helper()
	cluster, err := Connect(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cluster.Close() })
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	return &rig{t, cluster, cluster.Store(category, log), cluster.Backend([]Category{category})}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) load(rows []backendtest.Row) {
	r.t.Helper()
	r.must(r.store.Replace(r.t.Context(), backendtest.Read(rows)))
}

func (r *rig) expect(query, want string) {
	r.t.Helper()
	answer, err := backendtest.Ask(r.backend, backendtest.Staff, query)
	if got := backendtest.Summary(answer); err != nil || got != want {
		r.t.Errorf("%q gives %q (%v), want %q", query, got, err, want)
	}
}

var subject = backendtest.Subject{Folds: true, Close: true, Ordered: true, Worlds: 3}

func TestBackend(t *testing.T) {
	cfg := newConfig(t)
	cfg.Shards = 2
	r, subject := newRig(t, cfg, suiteCategory()), subject
	subject.Open = func(t *testing.T, rows []backendtest.Row) records.Backend {
		if err := r.store.Replace(t.Context(), backendtest.Read(rows)); err != nil {
			t.Fatal(err)
		}
		return r.backend
	}
	backendtest.Run(t, subject)
}

func TestStore(t *testing.T) {
	backendtest.RunStore(t, subject, func(t *testing.T) (records.Store, records.Backend) {
		r := newRig(t, newConfig(t), suiteCategory())
		return r.store, r.backend
	})
}
