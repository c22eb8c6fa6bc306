package memory

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
)

// A searcher is the working memory of one search.
type searcher struct {
	*records.Search
	views []view
	// scopeSpans and unions back the views' scopes.
	scopeSpans []span
	unions     []bitset

	plan        plan
	walk        walk
	best        shortlist
	corrections []string
	terms       []term
	unproved    []uint32
}

// A view is a layer as the caller sees it.
type view struct {
	*layer
	// all is set where the caller sees every row. Otherwise their scope is some
	// lists of scopeRows in all or, if those would be many, their union.
	all       bool
	scope     []span
	scopeRows int
	union     []bitset
	// nearMiss is set once a candidate for the query's text has turned out not to hold it.
	nearMiss bool
}

// Past this many lists, joining a scope once costs less than going through them in each block of each walk.
const wideScope = 128

var searchers = sync.Pool{New: func() any { return new(searcher) }}

// Search implements records.Backend.
func (x *Index) Search(ctx context.Context, search *records.Search) error {
	s, _ := searchers.Get().(*searcher)
	s.Search = search
	s.walk.pacer = newPacer(ctx)
	s.look(*x.current.Load())
	err := s.findHits()
	if err == nil && len(s.Hits) < records.Cap && len(s.Query.Words) > 0 {
		err = s.findClose()
	}
	s.release()
	return err
}

// release drops what points into the index, which must not outlive its replacement.
func (s *searcher) release() {
	s.best.reset(0)
	clear(s.views)
	clear(s.corrections[:cap(s.corrections)])
	s.Search, s.plan.segment, s.walk.layer, s.walk.pacer = nil, nil, nil, pacer{}
	searchers.Put(s)
}

// look makes a view of each layer in which the caller has rows.
func (s *searcher) look(layers snapshot) {
	s.views, s.scopeSpans, s.unions = s.views[:0], s.scopeSpans[:0], s.unions[:0]
	for i := range layers {
		v := view{layer: &layers[i], all: s.Scope.All}
		if !v.all {
			first := len(s.scopeSpans)
			for _, id := range s.Scope.IDs {
				if !s.walk.pacer.spend(lookupWork) {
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
		if v.all || v.scopeRows > 0 {
			s.views = append(s.views, v)
		}
	}
}

// candidates yields the rows from this one on that the caller may see and that fit the plan.
func (s *searcher) candidates(v *view, from uint32) iter.Seq[uint32] {
	w := &s.walk
	w.layer, w.scope, w.union = v.layer, append(w.scope[:0], v.scope...), v.union
	w.lists = s.plan.appendChosen(w.lists[:0])
	if !v.all && v.union == nil {
		// A view with no scope gets an empty list here, and so has no candidates.
		at, _ := slices.BinarySearchFunc(w.lists, v.scopeRows, func(l list, size int) int { return l.size - size })
		w.lists = slices.Insert(w.lists, at, list{size: v.scopeRows})
	}
	return w.rows(from)
}

func (s *searcher) findHits() error {
	q := s.Query
	s.best.reset(records.Cap)
	for i := range s.views {
		v := &s.views[i]
		s.findNeedle(v, q.Text)
		if q.Code != "" && q.Code != q.Text && v.mayHoldCode(q.Code) {
			s.findNeedle(v, q.Code)
		}
	}
	if err := s.checkShortlist(); err != nil {
		return err
	}
	for i := range s.best.entries {
		e := &s.best.entries[i]
		s.Hits = append(s.Hits, e.stored().hit(q, e.grade))
	}
	s.More = s.best.more
	return nil
}

// findNeedle walks a view once, asking more of a row as the shortlist improves.
func (s *searcher) findNeedle(v *view, needle string) {
	s.plan.reset(v.segment)
	if !s.plan.addSubstring(needle) {
		return
	}
	// The ceiling is the worst grade that can still get in.
	ceiling, from := records.InsideWord, uint32(0)
	if s.best.more {
		ceiling = s.best.worstGrade()
	}
	for ceiling >= records.WholeValue {
		if ceiling < records.InsideWord && !s.plan.addAnchor(ceiling) {
			return
		}
		ceiling, from = s.offerUpTo(v, ceiling, from)
	}
}

// offerUpTo offers rows graded ceiling or better until it takes a better grade
// to get in. It returns that grade, or less than any at the walk's end, and the next row.
func (s *searcher) offerUpTo(v *view, ceiling records.Grade, from uint32) (records.Grade, uint32) {
	for row := range s.candidates(v, from) {
		stored := v.row(row)
		e := entry{grade: s.Query.Grade(stored.text()), row: row, layer: v.layer}
		if e.grade > ceiling {
			v.nearMiss = true
			continue
		}
		e.id = stored.id()
		if s.best.offer(&e); !s.best.more {
			continue
		}
		// Later rows tie with the last entry at best, and lose the tie if this one would.
		if e.grade = s.best.worstGrade(); !s.best.admits(&e) {
			e.grade--
		}
		if e.grade < ceiling {
			return e.grade, row + 1
		}
	}
	return records.WholeValue - 1, 0
}
