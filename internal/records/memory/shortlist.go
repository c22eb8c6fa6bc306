package memory

import (
	"bytes"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

// A shortlist keeps the best row of each of the best few ids.
type shortlist struct {
	entries []entry // best first
	limit   int
	// more is set once an id has been left out.
	more bool

	keys [2][]byte
}

type entry struct {
	grade records.Grade
	row   uint32
	layer *layer
	id    string
}

func (e *entry) stored() stored { return e.layer.row(e.row) }

func (s *shortlist) reset(limit int) {
	clear(s.entries)
	s.entries, s.limit, s.more = s.entries[:0], limit, false
}

func (s *shortlist) full() bool { return len(s.entries) == s.limit }

func (s *shortlist) offer(e *entry) {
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
		s.entries = append(s.entries, entry{})
	}
	copy(s.entries[at+1:], s.entries[at:])
	s.entries[at] = *e
}

// admits reports whether a full list has room for rows like e that come after it in its layer.
func (s *shortlist) admits(e *entry) bool { return s.before(e, &s.entries[s.limit-1]) }

// worstGrade is that of the last entry.
func (s *shortlist) worstGrade() records.Grade { return s.entries[len(s.entries)-1].grade }

func (s *shortlist) before(a, b *entry) bool {
	switch {
	case a.grade != b.grade:
		return a.grade < b.grade
	case a.layer == b.layer:
		return a.row < b.row
	}
	s.keys[0], s.keys[1] = a.stored().appendOrder(s.keys[0][:0]), b.stored().appendOrder(s.keys[1][:0])
	return bytes.Compare(s.keys[0], s.keys[1]) < 0
}
