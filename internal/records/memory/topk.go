package memory

import (
	"bytes"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

// A topK keeps the best rows that it has been offered: at most limit of them, and at most one for
// each id.
type topK struct {
	entries []rankedRow // best first
	limit   int
	// more is set once an id has been left out.
	more bool

	keys [2][]byte // buffers for the sort keys that before compares
}

// A rankedRow is a row that matches, with its grade. Close matches all have the zero grade.
type rankedRow struct {
	grade records.Grade
	row   uint32
	layer *layer
	id    string
}

func (e *rankedRow) stored() storedRow { return e.layer.row(e.row) }

func (s *topK) reset(limit int) {
	clear(s.entries)
	s.entries, s.limit, s.more = s.entries[:0], limit, false
}

// offer inserts e in its place, unless a better row has its id or the list is full of better rows.
func (s *topK) offer(e *rankedRow) {
	if i := s.placeOf(e.id); i >= 0 {
		if !s.before(e, &s.entries[i]) {
			return
		}
		s.entries = slices.Delete(s.entries, i, i+1)
	}
	at := len(s.entries)
	for at > 0 && s.before(e, &s.entries[at-1]) {
		at--
	}
	if len(s.entries) == s.limit {
		s.more = true
		if at == s.limit {
			return
		}
	} else {
		s.entries = append(s.entries, rankedRow{})
	}
	copy(s.entries[at+1:], s.entries[at:])
	s.entries[at] = *e
}

// admits reports whether a match of this grade in this row could change the answer. If not, no later
// row of the layer could either. Until an id has been left out, any match does.
func (s *topK) admits(grade records.Grade, l *layer, row uint32) bool {
	return !s.more || s.limit > 0 && s.before(&rankedRow{grade: grade, row: row, layer: l}, &s.entries[s.limit-1])
}

// hasBetter reports whether e's id is in the list already, in a place that e would not improve.
func (s *topK) hasBetter(e *rankedRow) bool {
	i := s.placeOf(e.id)
	return i >= 0 && !s.before(e, &s.entries[i])
}

func (s *topK) placeOf(id string) int {
	for i := range s.entries {
		if records.SameID(s.entries[i].id, id) {
			return i
		}
	}
	return -1
}

// before reports whether a ranks before b. Row numbers give the order within a layer, but rows of
// different layers must be compared by their sort keys.
func (s *topK) before(a, b *rankedRow) bool {
	switch {
	case a.grade != b.grade:
		return a.grade < b.grade
	case a.layer == b.layer:
		return a.row < b.row
	}
	rowA, rowB := a.stored(), b.stored()
	if rankA, rankB := rowA.rank(), rowB.rank(); rankA != rankB {
		return rankA > rankB
	}
	s.keys[0], s.keys[1] = rowA.appendSortKey(s.keys[0][:0]), rowB.appendSortKey(s.keys[1][:0])
	return bytes.Compare(s.keys[0], s.keys[1]) < 0
}
