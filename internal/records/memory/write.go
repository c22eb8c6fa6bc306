package memory

import (
	"context"
	"maps"

	"slices"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

const (
	// A segment is rebuilt, together with all later ones, once its tombstones and their
	// rows come to over a quarter of its live rows. A higher ratio would mean fewer
	// segments to search and more rebuilding. This one is a judgement.
	mergeRatio = 4
	// A build of this many rows leaves enough garbage to be worth returning to the
	// operating system at once. The number is a judgement.
	largeBuild = 100_000
)

// Update implements records.Store.
func (x *Index) Update(_ context.Context, changes []records.Change) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.pendingUpdates != nil {
		for _, change := range changes {
			x.pendingUpdates[change.ID] = change
		}
	}
	return x.publish(*x.current.Load(), changes)
}

// Replace implements records.Store. It builds from a snapshot without holding the lock, so that
// updates can go on. It then applies those updates again to its result, because they may be newer
// than the rows that it read.
func (x *Index) Replace(ctx context.Context, rows records.Rows) error {
	x.writing.Lock()
	before := *x.current.Load()
	x.pendingUpdates = map[string]records.Change{}
	x.writing.Unlock()

	after, built, err := before.replaced(ctx, rows)
	if built >= largeBuild {
		defer heap.Return()
	}

	x.writing.Lock()
	defer x.writing.Unlock()
	changes := slices.Collect(maps.Values(x.pendingUpdates))
	x.pendingUpdates = nil
	if err != nil {
		return err
	}
	return x.publish(after, changes)
}

// publish applies changes to a snapshot, and makes the result the one that searches see.
func (x *Index) publish(from snapshot, changes []records.Change) error {
	next, err := from.updated(changes)
	if err == nil {
		x.current.Store(&next)
	}
	return err
}

// replaced returns a snapshot that holds exactly these rows, and how many rows it had to index.
func (s snapshot) replaced(ctx context.Context, rows records.Rows) (snapshot, int, error) {
	e := newEdit(s)
	for i := range e.layers {
		for row := range e.layers[i].len() {
			e.markStale(i, uint32(row))
		}
	}
	for rec, err := range rows {
		if err != nil {
			return nil, 0, err
		}
		e.put(rec)
	}
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	next, err := e.finish(0)
	return next, e.added.len(), err
}

// updated returns a snapshot in which each change's id has exactly the change's rows.
func (s snapshot) updated(changes []records.Change) (snapshot, error) {
	e := newEdit(s)
	for _, change := range changes {
		for i, l := range e.layers {
			for row := range l.rowsOf(change.ID) {
				e.markStale(i, row)
			}
		}
		for i := range change.Rows {
			e.put(&change.Rows[i])
		}
	}
	// The first segment is left as it is: rebuilding it takes seconds, and an update must be
	// quick.
	return e.finish(1)
}

// An edit turns one snapshot into the next, by mark and sweep. The rows that a write replaces are
// first marked stale. Those that the source still has unchanged are then unmarked, and the rest
// get tombstones.
type edit struct {
	layers snapshot
	stale  []rowSet // by layer
	added  *builder // the rows that no layer has
}

func newEdit(s snapshot) *edit {
	return &edit{layers: slices.Clone(s), stale: make([]rowSet, len(s)), added: newBuilder()}
}

func (e *edit) markStale(layer int, row uint32) {
	if e.stale[layer] == nil {
		e.stale[layer] = newRowSet(e.layers[layer].len())
	}
	e.stale[layer].add(row)
}

// put unmarks the live row that equals rec or, if there is none, adds rec as a new row.
func (e *edit) put(rec *records.Record) {
	hash := e.added.contentHash(rec)
	for i := range e.layers {
		l := &e.layers[i]
		if row, found := l.rowWith(rec.ID, hash); found && !l.tombstones.has(row) {
			e.stale[i].remove(row)
			return
		}
	}
	e.added.add(rec, hash)
}

// finish gives the stale rows tombstones, and builds a segment of the added rows. Into that
// segment it merges the oldest layer that mergeRatio says is due, and all layers after it. Layers
// before firstMergeable are never merged.
func (e *edit) finish(firstMergeable int) (snapshot, error) {
	for i := range e.layers {
		e.layers[i].addTombstones(e.stale[i])
	}
	keep, later := len(e.layers), e.added.len()
	for i, l := range slices.Backward(e.layers) {
		changed := later + l.len() - l.live // the rows of later layers, and this one's tombstones
		if i >= firstMergeable && changed*mergeRatio > l.live {
			keep = i
		}
		later += l.live
	}
	for _, l := range e.layers[keep:] {
		e.added.copyLive(l)
	}
	next := slices.Delete(e.layers, keep, len(e.layers))
	if e.added.len() == 0 {
		return next, nil
	}
	built, err := e.added.build()
	if err != nil {
		return nil, err
	}
	return append(next, layer{segment: built, live: built.len()}), nil
}

// addTombstones takes over rows as the layer's tombstones, and adds the old ones to it. The old
// set is not changed, since searches may be reading it.
func (l *layer) addTombstones(rows rowSet) {
	for i := range min(len(rows), len(l.tombstones)) {
		rows[i] |= l.tombstones[i]
	}
	if dead := rows.count(); dead > 0 {
		l.tombstones, l.live = rows, l.len()-dead
	}
}
