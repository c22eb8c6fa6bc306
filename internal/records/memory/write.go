package memory

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// Update implements records.Store.
func (x *Index) Update(ctx context.Context, changes []records.Change) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.pendingUpdates != nil {
		for _, change := range changes {
			x.pendingUpdates[change.ID] = change
		}
	}
	err := x.publish(ctx, *x.current.Load(), changes)
	if err == nil {
		// A merge has nobody to report to but the next write.
		err, x.mergeErr = x.mergeErr, nil
	}
	return err
}

// Replace implements records.Store. It builds from a snapshot without holding the lock, so that
// updates can go on. It then applies those updates again to its result, because they may be newer
// than the rows that it read.
func (x *Index) Replace(ctx context.Context, rows records.Rows) error {
	x.writing.Lock()
	x.cancelMerge() // If it is still due, the result of this read will have it.
	before := *x.current.Load()
	x.pendingUpdates = map[string]records.Change{}
	x.writing.Unlock()

	after, built, err := x.replaced(ctx, before, rows)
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
	return x.publish(ctx, after, changes)
}

// publish gives each change's id exactly the change's rows in a snapshot, and makes the result the one that searches see.
func (x *Index) publish(ctx context.Context, from snapshot, changes []records.Change) error {
	e := x.newEdit(from)
	defer e.added.close()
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
	// An update must be quick, so it merges only small layers, and none that a merge is reading.
	next, err := e.finish(context.WithoutCancel(ctx), x.merging.end(), quickMergeBytes)
	if err != nil {
		return err
	}
	x.swap(next)
	x.startMerge(ctx)
	return nil
}

// replaced returns a snapshot that holds exactly these rows, and how many bytes it had to index.
func (x *Index) replaced(ctx context.Context, before snapshot, rows records.Rows) (snapshot, int, error) {
	e := x.newEdit(before)
	defer e.added.close()
	for i := range e.layers {
		for row := range e.layers[i].len() {
			e.markStale(i, uint32(row))
		}
	}
	if err := cmp.Or(relay(rows, e.put), ctx.Err()); err != nil {
		return nil, 0, err
	}
	next, err := e.finish(ctx, 0, math.MaxInt)
	return next, e.added.rowBytes, err
}

// An edit turns one snapshot into the next, by mark and sweep. The rows that a write replaces are
// first marked stale. Those that the source still has unchanged are then unmarked, and the rest
// get tombstones.
type edit struct {
	layers snapshot
	stale  []rowSet // by layer
	added  *builder // the rows that no layer has
}

func (x *Index) newEdit(s snapshot) *edit {
	return &edit{layers: slices.Clone(s), stale: make([]rowSet, len(s)), added: x.newBuilder()}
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

// finish gives the stale rows tombstones, and builds a segment of the added rows. Into that segment
// it merges the layers that are due, as far as they come after first and fit in maxBytes.
func (e *edit) finish(ctx context.Context, first, maxBytes int) (snapshot, error) {
	for i := range e.layers {
		e.layers[i].addTombstones(e.stale[i])
	}
	keep := e.layers.firstDue(e.added.rows, first, maxBytes)
	for _, l := range e.layers[keep:] {
		e.added.copyLive(l)
	}
	next := slices.Delete(e.layers, keep, len(e.layers))
	if e.added.rows == 0 {
		return next, nil
	}
	built, err := e.added.build(ctx)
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
