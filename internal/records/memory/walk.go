package memory

import "iter"

const (
	// A walk starts with about this many candidates, since most searches need only a few.
	firstBatch, lastBatch = 32, 2048
	// Past this many rows for each candidate, searching a container beats reading it.
	searchRatio = 12
	// Reading this many rows of a container costs less than searching for where to start.
	shortRead = 128
	// Past this many, grading the candidates beats reading a union.
	gradeRatio = 48
	// What two lists leave is mostly matches, and grading this few beats asking a third.
	fewCandidates = 2
	// This many rows are fetched together, so that their cache misses overlap.
	fetchAhead = 12
)

// A walk yields, in order, the live rows of a layer that are in all of some lists.
type walk struct {
	layer *layer
	lists []list
	// scope is what is left of each of the caller's lists.
	scope []span
	// union, where there is one, stands in for them.
	union []bitset
	block uint32
	// pacer ends this walk, and all later ones of the search, once the caller has left.
	pacer pacer

	spans      []span
	candidates []uint16
	spare      []uint16
	painted    bitset // empty between uses
	fetched    byte
}

func (w *walk) rows(from uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		w.fetchLists()
		end := uint32(w.layer.len())
		for batch := firstBatch; from < end; batch = min(2*batch, lastBatch) {
			if !w.pacer.spend(batch * len(w.lists) * candidateWork) {
				return
			}
			w.block = from / blockRows
			base := w.block * blockRows
			last := w.drive(uint16(from), batch)
			w.sift()
			for i, low := range w.candidates {
				if i%fetchAhead == 0 {
					w.fetch(base, w.candidates[i:min(i+fetchAhead, len(w.candidates))])
				}
				row := base + uint32(low)
				if w.layer.dead.has(row) {
					continue
				}
				if !w.pacer.spend(lookupWork+len(w.layer.row(row))) || !yield(row) {
					return
				}
			}
			from = base + uint32(last) + 1
		}
	}
}

// sift puts the candidates to the other lists. The scope is never passed over.
func (w *walk) sift() {
	if w.union != nil {
		w.candidates = w.union[w.block].keep(w.candidates)
	}
	for i := 1; i < len(w.lists) && len(w.candidates) > 0; i++ {
		if l := &w.lists[i]; i == 1 || l.isScope() || len(w.candidates) > fewCandidates {
			w.narrow(l)
		}
	}
}

// fetchLists reads into the first two lists, which every block needs. Go has
// no prefetch, but loads that do not depend on each other overlap.
func (w *walk) fetchLists() {
	const cacheLine, most = 32, 1024 // in rows
	p, sum := &w.layer.postings, uint16(0)
	for i := range min(len(w.lists), 2) {
		var whole span
		if l := &w.lists[i]; !l.isScope() {
			whole = p.whole(l.buckets[0])
		} else if len(w.scope) > 0 {
			whole = w.scope[0]
		}
		for at := whole.from; at < min(whole.to, whole.from+most); at += cacheLine {
			sum += p.data[at]
		}
	}
	w.fetched = byte(sum)
}

// fetch likewise reads both ends of each row.
func (w *walk) fetch(base uint32, rows []uint16) {
	offsets, data, sum := w.layer.offsets[base:], w.layer.rows, byte(0)
	for _, row := range rows {
		sum += data[offsets[row]] + data[offsets[int(row)+1]-1]
	}
	w.fetched = sum
}

// load puts the list's containers for this block in w.spans, and returns their total length.
func (w *walk) load(l *list) (size int) {
	p := &w.layer.postings
	w.spans = w.spans[:0]
	for _, bucket := range l.buckets {
		if s := p.span(bucket, w.block); s.from < s.to {
			w.spans, size = append(w.spans, s), size+int(s.to-s.from)
		}
	}
	if !l.isScope() {
		return size
	}
	for i := range w.scope {
		for rest := &w.scope[i]; rest.from < rest.to; {
			block, s := p.firstOfScope(*rest)
			if block == w.block {
				w.spans, size = append(w.spans, s), size+int(s.to-s.from)
			}
			if block >= w.block {
				break
			}
			rest.from = s.to
		}
	}
	return size
}

// drive takes about batch candidates from the first list, and returns the last row that it covered.
func (w *walk) drive(first uint16, batch int) (last uint16) {
	const lastRow = blockRows - 1
	size := w.load(&w.lists[0])
	w.candidates = w.candidates[:0]
	if size == 0 {
		return lastRow
	}
	if c := w.layer.postings.container(w.spans[0]); len(w.spans) == 1 && !c.dense() {
		c = c.from(first)
		w.candidates = append(w.candidates, c[:min(batch, len(c))]...)
		if len(c) <= batch {
			return lastRow
		}
		return c[batch-1]
	}
	batch = max(batch, len(w.spans))
	within := window{first, uint16(min(int(first)+batch*blockRows/size, lastRow) | 63)}
	w.paint(within)
	start, end := within.words()
	w.painted[start] &^= 1<<(first%64) - 1
	w.intersectDense(start, end)
	w.candidates = w.painted.appendRows(w.candidates, start, end)
	clear(w.painted[start:end])
	return within.last
}

// intersectDense applies the other lists that are bit sets here, 64 rows at a time.
func (w *walk) intersectDense(start, end int) {
	for i := 1; i < len(w.lists); i++ {
		if l := &w.lists[i]; len(l.buckets) == 1 {
			if c := w.layer.postings.container(w.layer.postings.span(l.buckets[0], w.block)); c.dense() {
				painted := w.painted[start:end]
				for j, word := range c.bitset()[start:end] {
					painted[j] &= word
				}
			}
		}
	}
}

// paint adds the loaded containers' rows within a window to w.painted.
func (w *walk) paint(within window) {
	for _, s := range w.spans {
		w.painted.paint(w.layer.postings.container(s), within)
	}
}

// narrow drops candidates that the list lacks: all of them, if it is the scope.
func (w *walk) narrow(l *list) {
	size := w.load(l)
	within := window{w.candidates[0], w.candidates[len(w.candidates)-1]}
	switch {
	case size == 0:
		w.candidates = w.candidates[:0]
	case len(w.spans) == 1:
		w.narrowTo(w.layer.postings.container(w.spans[0]), within)
	case l.isScope() || within.share(size) < gradeRatio*len(w.candidates):
		w.paint(within)
		w.candidates = w.painted.keep(w.candidates)
		start, end := within.words()
		clear(w.painted[start:end])
	}
}

func (w *walk) narrowTo(c container, within window) {
	if c.dense() {
		w.candidates = c.bitset().keep(w.candidates)
		return
	}
	if within.share(len(c)) > searchRatio*len(w.candidates) {
		w.candidates = c.keep(w.candidates)
		return
	}
	if len(c) > within.share(len(c))+shortRead {
		c = c.within(within)
	}
	for _, row := range w.candidates {
		w.painted.add(row)
	}
	w.spare = w.painted.appendHeld(w.spare[:0], c)
	w.painted.erase(w.candidates, within)
	w.candidates, w.spare = w.spare, w.candidates
}
