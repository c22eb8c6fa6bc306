package memory

import "iter"

// These constants change only speed, never an answer. The figures are the search's CPU
// time with one constant changed, on the benchmark's million users and everyday
// keystrokes, for staff or for members, whichever lost more. Each is the median over 80
// sets of keystrokes in one run, where differences of up to about 3% were noise.
const (
	// The first batch has about this many candidates, since most searches need only a few.
	// 8 and 128 did as well; 2,048 took 16% longer.
	firstBatch = 32
	// Each batch is twice as large as the last, up to this size.
	// 512 and 8,192 did as well; never growing took 19% longer.
	maxBatch = 2048
	// An array with over this many rows for each candidate is searched instead of scanned.
	// 48 did as well; 3 took 8% longer.
	searchRatio = 12
	// A scan is narrowed to its window only if that skips over this many rows.
	// No value made a measurable difference, so this one is a judgement.
	shortRead = 128
	// A union with this many rows for each candidate is skipped, and the candidates are graded.
	// 12 and 192 did as well; never skipping took 10% longer.
	gradeRatio = 48
	// This few candidates are graded without reading a third list, as most of them match.
	// 8 did as well; 0 took 9% longer.
	fewCandidates = 2
	// This many rows are prefetched together, so that their cache misses overlap.
	// 48 did as well; 1 took 10% longer.
	prefetchBatch = 12
)

// An intersection yields, in order, the live rows of a layer that are in some posting lists. It
// works in batches: it takes candidates from the first list, which is the shortest, and filters
// them by the others. It may skip a term's list where grading the candidates is cheaper, but it
// never skips the scope.
type intersection struct {
	layer *layer
	lists []postingList
	// scope holds the unread rest of the posting list of each of the caller's scope ids.
	scope []span
	// union is used instead of scope if that is wide. See view.
	union []bitset
	block uint32 // of the current batch
	// pacer ends this intersection, and all later ones of the search, once the search is canceled.
	pacer pacer

	spans        []span   // the containers that loadSpans found last
	candidates   []uint16 // the current batch, as rows of the block
	spare        []uint16 // a second buffer for candidates
	scratch      bitset   // empty between uses
	prefetchSink byte     // keeps the compiler from removing the loads that prefetch
}

// rows yields the rows of the intersection, starting at from.
func (in *intersection) rows(from uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		in.prefetchLists()
		end := uint32(in.layer.len())
		for batch := firstBatch; from < end; batch = min(2*batch, maxBatch) {
			if !in.pacer.spend(batch * len(in.lists) * candidateWork) {
				return
			}
			in.block = from / blockRows
			base := in.block * blockRows
			last := in.takeCandidates(uint16(from), batch)
			in.filterCandidates()
			for i, low := range in.candidates {
				if i%prefetchBatch == 0 {
					in.prefetchRows(base, in.candidates[i:min(i+prefetchBatch, len(in.candidates))])
				}
				row := base + uint32(low)
				if in.layer.tombstones.has(row) {
					continue
				}
				if !in.pacer.spend(lookupWork+len(in.layer.row(row))) || !yield(row) {
					return
				}
			}
			from = base + uint32(last) + 1
		}
	}
}

// filterCandidates drops the candidates that the scope or the other lists lack.
func (in *intersection) filterCandidates() {
	if in.union != nil {
		in.candidates = in.union[in.block].retain(in.candidates)
	}
	for i := 1; i < len(in.lists) && len(in.candidates) > 0; i++ {
		if l := &in.lists[i]; i == 1 || l.isScope() || len(in.candidates) > fewCandidates {
			in.filterByList(l)
		}
	}
}

// prefetchLists brings the start of the first two lists into the cache. Go has no prefetch
// instruction, but the processor overlaps loads that do not depend on each other.
func (in *intersection) prefetchLists() {
	const cacheLine, most = 32, 1024 // in uint16s; the second is a judgement
	p, sum := &in.layer.postings, uint16(0)
	for i := range min(len(in.lists), 2) {
		var whole span
		if l := &in.lists[i]; !l.isScope() {
			whole = p.allBlocks(l.buckets[0])
		} else if len(in.scope) > 0 {
			whole = in.scope[0]
		}
		for at := whole.from; at < min(whole.to, whole.from+most); at += cacheLine {
			sum += p.data[at]
		}
	}
	in.prefetchSink = byte(sum)
}

// prefetchRows brings the first and the last byte of each row into the cache.
func (in *intersection) prefetchRows(base uint32, rows []uint16) {
	offsets, data, sum := in.layer.offsets[base:], in.layer.rows, byte(0)
	for _, row := range rows {
		sum += data[offsets[row]] + data[offsets[int(row)+1]-1]
	}
	in.prefetchSink = sum
}

// loadSpans puts the list's containers for the current block in in.spans, and returns their total
// length. A bitset counts as denseSize, however many rows it has.
func (in *intersection) loadSpans(l *postingList) (size int) {
	p := &in.layer.postings
	in.spans = in.spans[:0]
	for _, bucket := range l.buckets {
		if s := p.span(bucket, in.block); s.from < s.to {
			in.spans, size = append(in.spans, s), size+int(s.to-s.from)
		}
	}
	if !l.isScope() {
		return size
	}
	// Blocks are visited in order, so each scope list is advanced past the earlier ones for good.
	for i := range in.scope {
		for rest := &in.scope[i]; rest.from < rest.to; {
			block, s := p.firstScopeContainer(*rest)
			if block == in.block {
				in.spans, size = append(in.spans, s), size+int(s.to-s.from)
			}
			if block >= in.block {
				break
			}
			rest.from = s.to
		}
	}
	return size
}

// takeCandidates takes about batch candidates from the first list, starting at the row first of
// the current block. It returns the last row of the range that they came from.
func (in *intersection) takeCandidates(first uint16, batch int) (last uint16) {
	const lastRow = blockRows - 1
	size := in.loadSpans(&in.lists[0])
	in.candidates = in.candidates[:0]
	if size == 0 {
		return lastRow
	}
	if c := in.layer.postings.container(in.spans[0]); len(in.spans) == 1 && !c.dense() {
		c = c.from(first)
		in.candidates = append(in.candidates, c[:min(batch, len(c))]...)
		if len(c) <= batch {
			return lastRow
		}
		return c[batch-1]
	}
	// The list is a bitset or a union. Choose a window that should hold about batch of its
	// rows and that ends with a word, and collect those rows in the scratch bitset.
	batch = max(batch, len(in.spans))
	width := batch * blockRows / size
	within := window{first, uint16(min(int(first)+width, lastRow) | 63)}
	in.unionSpans(within)
	start, end := within.words()
	rowsBeforeFirst := uint64(1)<<(first%64) - 1
	in.scratch[start] &^= rowsBeforeFirst
	in.intersectDense(start, end)
	in.candidates = in.scratch.appendRows(in.candidates, start, end)
	clear(in.scratch[start:end])
	return within.last
}

// intersectDense intersects in.scratch[start:end] with those of the other lists that are bitsets
// in this block, 64 rows at a time.
func (in *intersection) intersectDense(start, end int) {
	for i := 1; i < len(in.lists); i++ {
		if l := &in.lists[i]; len(l.buckets) == 1 {
			if c := in.layer.postings.container(in.layer.postings.span(l.buckets[0], in.block)); c.dense() {
				words := in.scratch[start:end]
				for j, word := range c.bitset()[start:end] {
					words[j] &= word
				}
			}
		}
	}
}

// unionSpans adds to in.scratch the rows of in.spans that lie within a window.
func (in *intersection) unionSpans(within window) {
	for _, s := range in.spans {
		in.scratch.addContainer(in.layer.postings.container(s), within)
	}
}

// filterByList drops the candidates that a list lacks. It does nothing if the list is a union of
// terms that would cost more to read than the candidates cost to grade.
func (in *intersection) filterByList(l *postingList) {
	size := in.loadSpans(l)
	within := window{in.candidates[0], in.candidates[len(in.candidates)-1]}
	switch {
	case size == 0:
		in.candidates = in.candidates[:0]
	case len(in.spans) == 1:
		in.filterByContainer(in.layer.postings.container(in.spans[0]), within)
	case l.isScope() || within.expectedRows(size) < gradeRatio*len(in.candidates):
		in.unionSpans(within)
		in.candidates = in.scratch.retain(in.candidates)
		start, end := within.words()
		clear(in.scratch[start:end])
	}
}

// filterByContainer drops the candidates that c lacks, all of which lie within the window. It
// probes a bitset, searches an array that is long beside the candidates, and otherwise scans the
// array against a bitset of the candidates.
func (in *intersection) filterByContainer(c container, within window) {
	if c.dense() {
		in.candidates = c.bitset().retain(in.candidates)
		return
	}
	if within.expectedRows(len(c)) > searchRatio*len(in.candidates) {
		in.candidates = c.retain(in.candidates)
		return
	}
	if len(c) > within.expectedRows(len(c))+shortRead {
		c = c.within(within)
	}
	for _, row := range in.candidates {
		in.scratch.add(row)
	}
	in.spare = in.scratch.appendCommon(in.spare[:0], c)
	in.scratch.clearRows(in.candidates, within)
	in.candidates, in.spare = in.spare, in.candidates
}
