package memory

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
)

// A searcher is the working memory of one search. Searchers are pooled, so that a search allocates
// next to nothing.
type searcher struct {
	*records.Search
	views []view
	// scopeSpans and unions are the memory that the views' scope and union slices point into.
	scopeSpans []span
	unions     []bitset

	required     requiredLists
	intersection intersection
	top          topK
	// The rest are buffers, for findTypos, findCorrectionsTogether and verifyTopK.
	corrections []string
	terms       []term
	unverified  []uint32
}

// A view is a layer as the caller sees it.
type view struct {
	*layer
	// seesAll is set where the caller may see every row, and the next three fields are unused.
	seesAll bool
	// scope has the posting list of each of the caller's scope ids.
	scope []span
	// scopeRows is the total length of those lists.
	scopeRows int
	// union replaces scope where that has over wideScope lists. It has a bitset for each block.
	union []bitset
	// sawFalsePositive is set once the search for hits has rejected a candidate.
	sawFalsePositive bool
}

// A scope of more posting lists than this is merged into bitsets once for the search, instead of
// being read again for each batch of candidates. The number is a judgement.
const wideScope = 128

var searchers = sync.Pool{New: func() any { return new(searcher) }}

// Search implements records.Backend.
func (x *Index) Search(ctx context.Context, search *records.Search) error {
	s, _ := searchers.Get().(*searcher)
	s.Search = search
	s.intersection.pacer = newPacer(ctx)
	s.openViews(*x.current.Load())
	err := s.findHits()
	if err == nil && len(s.Hits) < records.Cap && len(s.Query.Words) > 0 {
		err = s.findClose()
	}
	s.release()
	return err
}

// release returns s to the pool. It first drops all pointers into the index, so that the pool does
// not keep a replaced segment alive.
func (s *searcher) release() {
	s.top.reset(0)
	clear(s.views)
	clear(s.corrections[:cap(s.corrections)])
	s.Search, s.required.segment, s.intersection.layer, s.intersection.pacer = nil, nil, nil, pacer{}
	searchers.Put(s)
}

// openViews makes a view of each layer in which the caller may see some rows.
func (s *searcher) openViews(layers snapshot) {
	s.views, s.scopeSpans, s.unions = s.views[:0], s.scopeSpans[:0], s.unions[:0]
	for i := range layers {
		v := view{layer: &layers[i], seesAll: s.Scope.All}
		if !v.seesAll {
			first := len(s.scopeSpans)
			for _, id := range s.Scope.IDs {
				if !s.intersection.pacer.spend(lookupWork) {
					return
				}
				if list, found := v.scopes[id]; found {
					s.scopeSpans, v.scopeRows = append(s.scopeSpans, list.span), v.scopeRows+int(list.rows)
				}
			}
			v.scope = s.scopeSpans[first:]
		}
		if len(v.scope) > wideScope {
			first := len(s.unions)
			s.unions = v.postings.appendUnion(s.unions, v.scope)
			v.scope, v.union = nil, s.unions[first:]
		}
		if v.seesAll || v.scopeRows > 0 {
			s.views = append(s.views, v)
		}
	}
}

// candidates yields, in order and starting at from, the rows that the caller may see and that are
// in the lists of s.required. The scope is one more list to intersect, and takes its place among
// the others by its length.
func (s *searcher) candidates(v *view, from uint32) iter.Seq[uint32] {
	in := &s.intersection
	in.layer, in.scope, in.union = v.layer, append(in.scope[:0], v.scope...), v.union
	in.lists = s.required.appendSelected(in.lists[:0])
	if !v.seesAll && v.union == nil {
		// A postingList without buckets stands for the scope. If the scope is empty, so is the
		// intersection.
		at, _ := slices.BinarySearchFunc(in.lists, v.scopeRows, func(l postingList, size int) int { return l.size - size })
		in.lists = slices.Insert(in.lists, at, postingList{size: v.scopeRows})
	}
	return in.rows(from)
}

// findHits finds the best rows that contain the query, either as it was typed or, in a code such
// as a phone number, by its letters and digits alone.
func (s *searcher) findHits() error {
	q := s.Query
	s.top.reset(records.Cap)
	for i := range s.views {
		v := &s.views[i]
		s.findSubstring(v, q.Text)
		if q.Code != "" && q.Code != q.Text && v.mayHoldCode(q.Code) {
			s.findSubstring(v, q.Code)
		}
	}
	if err := s.verifyTopK(); err != nil {
		return err
	}
	for i := range s.top.entries {
		e := &s.top.entries[i]
		s.Hits = append(s.Hits, e.stored().hit(q, e.grade))
	}
	s.More = s.top.more
	return nil
}

// findSubstring offers s.top the rows of a view that contain needle. It makes one pass over the
// rows. Whenever it takes a better grade than before to enter s.top, it also requires that grade's
// anchor, so that the rest of the pass has fewer candidates.
func (s *searcher) findSubstring(v *view, needle string) {
	s.required.reset(v.segment)
	if !s.required.addSubstring(needle) {
		return
	}
	// worstAllowed is the worst grade that can still enter s.top. Lower grades are better.
	worstAllowed, from := records.InsideWord, uint32(0)
	if s.top.more {
		worstAllowed = s.top.worstGrade()
	}
	for worstAllowed >= records.WholeValue {
		if worstAllowed < records.InsideWord && !s.required.addAnchor(worstAllowed) {
			return
		}
		worstAllowed, from = s.offerUpTo(v, worstAllowed, from)
	}
}

// noGrade is a grade that no row can meet.
const noGrade = records.WholeValue - 1

// offerUpTo offers s.top the candidates, starting at from, whose grade is worstAllowed or
// better. It stops as soon as later rows need a better grade than that, and returns
// the new worstAllowed and the row to go on from. After the last candidate it returns noGrade.
func (s *searcher) offerUpTo(v *view, worstAllowed records.Grade, from uint32) (records.Grade, uint32) {
	for row := range s.candidates(v, from) {
		stored := v.row(row)
		grade := s.Query.Grade(stored.text())
		if grade > worstAllowed {
			v.sawFalsePositive = true
			continue
		}
		s.top.offer(&rankedRow{grade: grade, row: row, layer: v.layer, id: stored.id()})
		if !s.top.more {
			continue // until an id has been left out, any match changes the answer
		}
		if needed := s.top.gradeNeededAfter(v.layer, row); needed < worstAllowed {
			return needed, row + 1
		}
	}
	return noGrade, 0
}
