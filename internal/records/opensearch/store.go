package opensearch

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
)

const (
	// attempts is how often a Replace starts over because another sync finished first.
	attempts      = 5
	changesAtOnce = 1000
)

// Store writes one category. Any number may write the same one at once: each
// write makes some ids equal to the source, and can be repeated.
type Store struct {
	cluster *Cluster
	names   names
	log     *slog.Logger
	// continuous is set where the store is kept fresh, so that its rows expire if that stops.
	continuous bool
	// settled is set once a Replace has succeeded. Only the first one applies
	// the config's settings and removes other layouts, so two syncs whose
	// configs differ do not undo each other's work for ever.
	settled bool

	mu sync.Mutex // orders writes to the live index
	// live is the index that this store last made equal to its source.
	live index
	// meanwhile holds the changes since the running Replace began, and is nil when none runs.
	meanwhile map[string]records.Change
}

var _ records.Store = (*Store)(nil)

// Store returns a writer for a category.
func (c *Cluster) Store(category Category, log *slog.Logger) *Store {
	return &Store{cluster: c, names: namesOf(c.options.Prefix, category), log: log.With("category", category.Name)}
}

// Replace patches the live index where few rows differ, and otherwise rebuilds it.
func (s *Store) Replace(ctx context.Context, rows records.Rows) (err error) {
	s.collect(map[string]records.Change{})
	defer s.collect(nil)
	for range attempts {
		if err = s.replace(ctx, rows); !gone(err) {
			break
		}
		s.log.InfoContext(ctx, "another sync replaced the index; comparing with that one")
	}
	s.settled = s.settled || err == nil
	return err
}

func (s *Store) liveIndex() index {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live
}

func (s *Store) collect(meanwhile map[string]records.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.meanwhile = meanwhile
}

func (s *Store) replace(ctx context.Context, rows records.Rows) error {
	indexes, err := s.list(ctx)
	if err != nil {
		return err
	}
	for i, about := range indexes {
		if s.serves(about) && (s.settled || about.Settings.Index.Shards == s.cluster.options.Shards) {
			if err := s.patch(ctx, i, rows); !errors.Is(err, errTooDifferent) {
				return err
			}
		}
	}
	return s.rebuild(ctx, rows)
}

// Update writes changes to the live index, and keeps them for a running Replace.
func (s *Store) Update(ctx context.Context, changes []records.Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.meanwhile != nil {
		for _, change := range changes {
			s.meanwhile[change.ID] = change
		}
	}
	switch {
	case s.live != "":
		return s.apply(ctx, s.live, changes)
	case s.meanwhile != nil:
		return nil
	}
	return errNotSynced
}

// apply makes each changed id's documents its rows, and writes none that is there already.
func (s *Store) apply(ctx context.Context, i index, changes []records.Change) error {
	for some := range slices.Chunk(changes, changesAtOnce) {
		ids := make([]string, len(some))
		for n, change := range some {
			ids[n] = change.ID
		}
		held, err := s.cluster.keys(ctx, i, oneOf("id", ids...))
		if err != nil {
			return err
		}
		d := difference{held: held}
		for _, change := range some {
			for n := range change.Rows {
				d.want(&change.Rows[n])
			}
		}
		if err := s.write(ctx, i, &d, nil); err != nil {
			return err
		}
	}
	return nil
}
