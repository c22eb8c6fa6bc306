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
	// maxAttempts is how often a Replace may start over because another sync finished first. It is a judgement.
	maxAttempts = 5
	// changesPerRequest is a judgement: far under the 65,536 terms that a query may hold.
	changesPerRequest = 1000
)

// Store writes one category. Any number of stores may write the same category at once: each
// write makes some ids equal to the source, and can be repeated.
type Store struct {
	cluster *Cluster
	names   names
	log     *slog.Logger
	// continuous is set where the store is kept fresh, so that its rows expire if that stops.
	continuous bool
	// hasReplaced is set once a Replace has succeeded. Only the first one applies
	// the config's settings and removes other layouts, so two syncs whose
	// configs differ do not undo each other's work for ever.
	hasReplaced bool

	mu sync.Mutex // It orders the writes to the live index, and guards the fields below.
	// live is the index that this store last made equal to its source.
	live index
	// pending holds the updates since the running Replace began, as records.Store
	// describes. It is nil while no Replace runs.
	pending map[string]records.Change
}

var _ records.Store = (*Store)(nil)

// Store returns a writer for a category.
func (c *Cluster) Store(category Category, log *slog.Logger) *Store {
	return &Store{cluster: c, names: namesOf(c.options.Prefix, category), log: log.With("category", category.Name)}
}

// Replace patches the live index where few rows differ, and otherwise rebuilds it.
func (s *Store) Replace(ctx context.Context, rows records.Rows) (err error) {
	s.setPending(map[string]records.Change{})
	defer s.setPending(nil)
	for range maxAttempts {
		err = s.replace(ctx, rows)
		if !isNotFound(err) {
			break
		}
		s.log.InfoContext(ctx, "another sync replaced the index; comparing with that one")
	}
	s.hasReplaced = s.hasReplaced || err == nil
	return err
}

func (s *Store) liveIndex() index {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live
}

func (s *Store) setPending(pending map[string]records.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = pending
}

func (s *Store) replace(ctx context.Context, rows records.Rows) error {
	indexes, err := s.listIndexes(ctx)
	if err != nil {
		return err
	}
	for i, info := range indexes {
		if s.serves(info) && (s.hasReplaced || info.Settings.Index.Shards == s.cluster.options.Shards) {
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
	if s.pending != nil {
		for _, change := range changes {
			s.pending[change.ID] = change
		}
	}
	switch {
	case s.live != "":
		return s.apply(ctx, s.live, changes)
	case s.pending != nil:
		return nil
	}
	return errNotSynced
}

// apply makes each changed id's documents equal to its new rows. It does not rewrite a document that is already right.
func (s *Store) apply(ctx context.Context, i index, changes []records.Change) error {
	for chunk := range slices.Chunk(changes, changesPerRequest) {
		ids := make([]string, len(chunk))
		for n, change := range chunk {
			ids[n] = change.ID
		}
		held, err := s.cluster.keys(ctx, i, hasID(ids...))
		if err != nil {
			return err
		}
		d := difference{held: held}
		for _, change := range chunk {
			for n := range change.Rows {
				d.want(&change.Rows[n])
			}
		}
		for _, keys := range d.requests() {
			if err := s.write(ctx, i, &d, keys); err != nil {
				return err
			}
		}
	}
	return nil
}
