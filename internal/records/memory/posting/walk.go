package posting

import (
	"iter"
	"math"
	"slices"

	"github.com/dowser-search/dowser/internal/runner/prefetch"
)

// These constants change only speed, never an answer.
const (
	// The first batch has about this many candidates, since most searches need only a few rows. Each later one is twice as large.
	firstBatch, largestBatch = 16, 2048
	// An intersection starts with more, as it will drop most of them.
	firstBatchToFilter = 128
	// missBytes is about how many bytes of a list can be skipped in the time of one cache miss.
	missBytes = 2000
	// An intersection seldom reads more lists than this, and most lists are shorter than this.
	listsPrefetched, bytesPrefetched = 4, 1024
)

// Batches yields the rows of a set in order, starting at from, some at a time. It also yields the
// number of candidates that those were chosen from, as a measure of its work. A slice may be
// empty, and is valid until the next. An arena can walk only one set at a time.
func (a *Arena) Batches(s *Set, from uint32, universe int) iter.Seq2[[]uint32, int] {
	return func(yield func([]uint32, int) bool) {
		if s.size == 0 {
			return
		}
		s.rewind()
		s.prefetch()
		a.universe = universe
		batch := firstBatch
		if s.form == intersection {
			batch = firstBatchToFilter
		}
		for ; int(from) < universe; batch = min(2*batch, largestBatch) {
			a.rows = a.rows[:0]
			from = a.pushRows(s, window{from, uint32(universe), batch})
			if !yield(a.rows, batch*(1+len(s.operands))) {
				return
			}
		}
	}
}

// A window is the rows [from, to). Reading it may stop early, once there are enough.
type window struct {
	from, to uint32
	enough   int
}

func whole(from, to uint32) window { return window{from, to, math.MaxInt} }

// prefetch asks for the start of each list that is likely to be read.
func (s *Set) prefetch() {
	likely := s.operands
	if s.form == intersection {
		likely = likely[:min(len(likely), listsPrefetched)]
	}
	for i := range likely {
		likely[i].prefetch()
	}
	if data := s.data; len(data) > 0 {
		prefetch.Slice(data[:min(len(data), bytesPrefetched)])
	}
}

// pushRows appends to a.rows the rows of s in a window, and returns where it stopped.
func (a *Arena) pushRows(s *Set, w window) (to uint32) {
	start := len(a.rows)
	switch s.form {
	case everything:
		to = w.from + uint32(min(int(w.to-w.from), w.enough))
		for row := w.from; row < to; row++ {
			a.rows = append(a.rows, row)
		}
	case intersection:
		to = a.pushRows(&s.operands[0], w)
		a.retainAll(s.operands[1:], start)
	case union:
		// All operands must stop at the same row. It is chosen as if their rows were spread evenly.
		to = w.to
		if w.enough < s.size {
			to = w.from + uint32(min(int64(w.to-w.from), int64(w.enough)*int64(a.universe)/int64(s.size)+1))
		}
		a.pushUnion(s.operands, func(s *Set) { a.pushRows(s, whole(w.from, to)) })
	default:
		a.rows, to = s.appendRows(a.rows, w)
	}
	return to
}

// pushUnion has each set push its rows, and merges them in pairs.
func (a *Arena) pushUnion(sets []Set, push func(*Set)) {
	if len(sets) == 1 {
		push(&sets[0])
		return
	}
	start := len(a.rows)
	a.pushUnion(sets[:len(sets)/2], push)
	middle := len(a.rows)
	a.pushUnion(sets[len(sets)/2:], push)
	if end := len(a.rows); start < middle && middle < end {
		a.rows = appendUnion(a.rows, a.rows[start:middle], a.rows[middle:])
		a.rows = append(a.rows[:start], a.rows[end:]...)
	}
}

func appendUnion(dst, left, right []uint32) []uint32 {
	dst = slices.Grow(dst, len(left)+len(right))
	i, j := 0, 0
	for i < len(left) && j < len(right) {
		l, r := uint64(left[i]), uint64(right[j])
		dst = append(dst, uint32(min(l, r)))
		// Each side moves on unless its row is the larger. A branch on that would be mispredicted half of the time.
		i, j = i+1-int((r-l)>>63), j+1-int((l-r)>>63)
	}
	return append(append(dst, left[i:]...), right[j:]...)
}

// retainAll drops from a.rows[start:] the rows that any of the sets lacks.
func (a *Arena) retainAll(sets []Set, start int) {
	for i := range sets {
		s, rows := &sets[i], a.rows[start:]
		if len(rows) == 0 {
			return
		}
		if s.checkCost == 0 || a.bytesToRead(s, rows) <= s.checkCost*len(rows) {
			a.retain(s, start)
		}
	}
}

// bytesToRead estimates the cost of testing rows against a set. A list's bytes are taken to be spread evenly over the segment.
func (a *Arena) bytesToRead(s *Set, rows []uint32) (bytes int) {
	for i := range s.operands {
		bytes += a.bytesToRead(&s.operands[i], rows)
	}
	switch {
	case s.data == nil:
		return bytes
	case len(s.data)*8 >= a.universe: // This is a bitset, which is read only where the rows are.
		return missBytes
	}
	ahead := max(int64(rows[len(rows)-1])-int64(s.place.first), 0)
	return missBytes + int(int64(len(s.data))*ahead/int64(a.universe))
}

// retain drops from a.rows[start:] the rows that s lacks.
func (a *Arena) retain(s *Set, start int) {
	switch end := len(a.rows); s.form {
	case intersection:
		a.retainAll(s.operands, start)
	case union:
		// Each operand filters a copy of the rows.
		a.pushUnion(s.operands, func(s *Set) {
			copyAt := len(a.rows)
			a.rows = append(a.rows, a.rows[start:end]...)
			a.retain(s, copyAt)
		})
		a.rows = append(a.rows[:start], a.rows[end:]...)
	default:
		a.rows = a.rows[:start+len(s.retain(a.rows[start:]))]
	}
}
