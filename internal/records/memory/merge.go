package memory

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/dowser-search/dowser/internal/runner/heap"
)

// These constants are judgements.
const (
	// A layer is merged with all later ones once its tombstones and their rows come to as many as its live
	// rows. So sizes double, and a row is merged only a few times. For the first layer a quarter is enough,
	// since that bounds the memory which tombstones waste.
	firstLayerRatio = 4
	// An update merges up to this many bytes itself, which takes some tens of milliseconds.
	quickMergeBytes = 1 << 20
)

// firstDue returns the position of the oldest layer that should be merged with those after it
// and with some added rows, or len(s) if there is none. The layers must start at from or later, and fit in maxBytes.
func (s snapshot) firstDue(added, from, maxBytes int) int {
	first, later := len(s), added
	for i, l := range slices.Backward(s) {
		maxBytes -= l.bytes()
		if maxBytes < 0 || i < from {
			break
		}
		if changed := later + l.len() - l.live; changed >= l.live || i == 0 && changed*firstLayerRatio > l.live {
			first = i
		}
		later += l.live
	}
	return first
}

func (s *segment) bytes() int { return len(s.rows) }

// A merge builds one segment of several layers in the background, while updates go on. Those
// updates leave the layers in their places, and only give them more tombstones.
type merge struct {
	// first is the position of the layers in the snapshot, and layers is how they were when the merge began.
	first  int
	layers snapshot
	cancel context.CancelFunc
}

// end returns the position after the layers that m is reading. m may be nil.
func (m *merge) end() int {
	if m == nil {
		return 0
	}
	return m.first + len(m.layers)
}

// startMerge starts a merge if one is due, unless one is running already or a Replace is. The caller holds x.writing.
func (x *Index) startMerge(ctx context.Context) {
	current := *x.current.Load()
	first := current.firstDue(0, 0, math.MaxInt)
	if first == len(current) || x.merging != nil || x.pendingUpdates != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	m := &merge{first: first, layers: slices.Clone(current[first:]), cancel: cancel}
	x.merging = m
	x.merges.Go(func() {
		defer cancel()
		built := x.finishMerge(ctx, m, m.run(ctx, x.newBuilder()))
		if built >= largeBuild {
			heap.Return()
		}
	})
}

// merged is the outcome of a merge. It has no segment if no row was live.
type merged struct {
	*segment
	err error
}

func (m *merge) run(ctx context.Context, b *builder) (result merged) {
	defer func() {
		if cause := recover(); cause != nil { // It would end the process.
			result.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	defer b.close()
	for _, l := range m.layers {
		b.copyLive(l)
	}
	if b.rows > 0 {
		result.segment, result.err = b.build(ctx)
	}
	return result
}

// finishMerge puts the merged segment in the place of its layers, and returns how many bytes it has.
func (x *Index) finishMerge(ctx context.Context, m *merge, result merged) int {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.merging != m {
		return 0
	}
	x.merging = nil
	if result.err != nil {
		x.mergeErr = fmt.Errorf("merge the index's segments: %w", result.err)
		return 0
	}
	current := *x.current.Load()
	var replacement snapshot
	if result.segment != nil {
		replacement = snapshot{m.catchUp(result.segment, current[m.first:m.end()])}
	}
	x.swap(slices.Concat(current[:m.first], replacement, current[m.end():]))
	x.startMerge(ctx)
	m.layers = nil
	if result.segment == nil {
		return 0
	}
	return result.bytes()
}

// catchUp gives a merged segment the tombstones that its layers have got since the merge began.
func (m *merge) catchUp(built *segment, now snapshot) layer {
	removed := newRowSet(built.len())
	for i, l := range now {
		for row := range l.tombstones.without(m.layers[i].tombstones) {
			if moved, found := built.rowWith(l.row(row).id(), l.contentHashes[row]); found {
				removed.add(moved)
			}
		}
	}
	l := layer{segment: built, live: built.len()}
	l.addTombstones(removed)
	return l
}

// cancelMerge abandons the running merge, if there is one. The caller holds x.writing.
func (x *Index) cancelMerge() {
	if x.merging != nil {
		x.merging.cancel()
		x.merging = nil
	}
}

// Close stops the work in the background. Nothing may be written afterwards.
func (x *Index) Close() {
	x.writing.Lock()
	x.cancelMerge()
	x.writing.Unlock()
	x.merges.Wait()
}
