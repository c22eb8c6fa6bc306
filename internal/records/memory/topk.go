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

func (s *topK) full() bool { return len(s.entries) == s.limit }

// offer inserts e in its place, unless a better row has its id or the list is full of better rows.
func (s *topK) offer(e *rankedRow) {
	for i := range s.entries {
		if s.entries[i].id == e.id {
			if !s.before(e, &s.entries[i]) {
				return
			}
			s.entries = slices.Delete(s.entries, i, i+1)
			break
		}
	}
	at := len(s.entries)
	for at > 0 && s.before(e, &s.entries[at-1]) {
		at--
	}
	if s.full() {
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

// beatsLast reports whether e ranks before the last entry of a full list.
func (s *topK) beatsLast(e *rankedRow) bool { return s.before(e, &s.entries[s.limit-1]) }

// gradeNeededAfter returns the worst grade with which a row that follows this one in
// its layer could enter a full list. If this row would lose a tie with the last entry,
// so would all that follow it, and they need a better grade than the last entry has.
func (s *topK) gradeNeededAfter(l *layer, row uint32) records.Grade {
	tie := rankedRow{grade: s.worstGrade(), row: row, layer: l}
	if s.beatsLast(&tie) {
		return tie.grade
	}
	return tie.grade - 1
}

// worstGrade returns the grade of the last entry.
func (s *topK) worstGrade() records.Grade { return s.entries[len(s.entries)-1].grade }

// before reports whether a ranks before b. Row numbers give the order within a layer, but rows of
// different layers must be compared by their sort keys.
func (s *topK) before(a, b *rankedRow) bool {
	switch {
	case a.grade != b.grade:
		return a.grade < b.grade
	case a.layer == b.layer:
		return a.row < b.row
	}
	s.keys[0], s.keys[1] = a.stored().appendOrder(s.keys[0][:0]), b.stored().appendOrder(s.keys[1][:0])
	return bytes.Compare(s.keys[0], s.keys[1]) < 0
}
