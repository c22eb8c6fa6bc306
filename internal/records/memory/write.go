package memory

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

const (
	// A segment absorbs those after it once they hold a quarter as many rows.
	mergeRatio = 4
	// Building this many rows leaves garbage worth handing back to the system at once.
	largeBuild = 100_000
)

// Update implements records.Store.
func (x *Index) Update(_ context.Context, changes []records.Change) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.overtaken != nil {
		for _, change := range changes {
			x.overtaken[change.ID] = change
		}
	}
	return x.publish(*x.current.Load(), changes)
}

// Replace implements records.Store. It works on a snapshot, without holding up
// updates, and then makes those updates again on its result.
func (x *Index) Replace(ctx context.Context, rows records.Rows) error {
	x.writing.Lock()
	before := *x.current.Load()
	x.overtaken = map[string]records.Change{}
	x.writing.Unlock()

	after, built, err := before.replaced(ctx, rows)
	if built >= largeBuild {
		defer debug.FreeOSMemory()
	}

	x.writing.Lock()
	defer x.writing.Unlock()
	changes := slices.Collect(maps.Values(x.overtaken))
	x.overtaken = nil
	if err != nil {
		return err
	}
	return x.publish(after, changes)
}

func (x *Index) publish(from snapshot, changes []records.Change) error {
	next, err := from.updated(changes)
	if err == nil {
		x.current.Store(&next)
	}
	return err
}

// replaced returns a snapshot of just these rows, and how many it had to index.
func (s snapshot) replaced(ctx context.Context, rows records.Rows) (snapshot, int, error) {
	e := newEdit(s)
	for i := range e.layers {
		for row := range e.layers[i].len() {
			e.doubt(i, uint32(row))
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
	return next, e.fresh.len(), err
}

func (s snapshot) updated(changes []records.Change) (snapshot, error) {
	e := newEdit(s)
	for _, change := range changes {
		for i, l := range e.layers {
			for row := range l.rowsOf(change.ID) {
				e.doubt(i, row)
			}
		}
		for i := range change.Rows {
			e.put(&change.Rows[i])
		}
	}
	// Rebuilding the first segment takes seconds, which an update does not have.
	return e.finish(1)
}

// An edit turns one snapshot into the next. Rows are put in doubt, those that
// the source still has are confirmed, and the rest go.
type edit struct {
	layers  snapshot
	doubted []rowSet
	fresh   *builder
}

func newEdit(s snapshot) *edit {
	return &edit{layers: slices.Clone(s), doubted: make([]rowSet, len(s)), fresh: newBuilder()}
}

func (e *edit) doubt(layer int, row uint32) {
	if e.doubted[layer] == nil {
		e.doubted[layer] = newRowSet(e.layers[layer].len())
	}
	e.doubted[layer].add(row)
}

// put confirms the row that equals rec, or else adds it.
func (e *edit) put(rec *records.Record) {
	content := e.fresh.hash(rec)
	for i := range e.layers {
		l := &e.layers[i]
		if row, found := l.rowWith(rec.ID, content); found && !l.dead.has(row) {
			e.doubted[i].remove(row)
			return
		}
	}
	e.fresh.add(rec, content)
}

// finish builds the new rows' segment, merged with any from firstMergeable on that it has outgrown.
func (e *edit) finish(firstMergeable int) (snapshot, error) {
	for i := range e.layers {
		e.layers[i].bury(e.doubted[i])
	}
	keep, later := len(e.layers), e.fresh.len()
	for i, l := range slices.Backward(e.layers) {
		if stale := later + l.len() - l.live; i >= firstMergeable && stale*mergeRatio > l.live {
			keep = i
		}
		later += l.live
	}
	for _, l := range e.layers[keep:] {
		e.fresh.copyLive(l)
	}
	next := slices.Delete(e.layers, keep, len(e.layers))
	if e.fresh.len() == 0 {
		return next, nil
	}
	built, err := e.fresh.build()
	if err != nil {
		return nil, err
	}
	return append(next, layer{segment: built, live: built.len()}), nil
}

// bury makes rows the layer's dead set, adding those that were dead before.
func (l *layer) bury(rows rowSet) {
	for i := range min(len(rows), len(l.dead)) {
		rows[i] |= l.dead[i]
	}
	if dead := rows.count(); dead > 0 {
		l.dead, l.live = rows, l.len()-dead
	}
}
