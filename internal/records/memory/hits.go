package memory

import (
	"cmp"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// A part is one of the two that a row is searched in: its values, or its long text.
type part struct {
	best, worst records.Grade
	// fewRows is how many rows it takes less time to grade than to narrow down by another lookup.
	fewRows int
}

var (
	values   = part{records.WholeTitle, records.InsideBareValue, 32}
	longText = part{records.WordOfLongText, records.InsideLongText, 1}
)

func (s *segment) indexOf(p part) *gram.Index {
	if p == longText {
		return &s.longText
	}
	return &s.values
}

// A frequent query has plenty of matches if about this many candidates are in scope. The number is a judgement.
const plentyOfRows = 200

// isWorthNarrowing reports whether candidates are so many that a further lookup may pay. The share is a judgement.
func (v *view) isWorthNarrowing(p part, set posting.Set) bool {
	const share = 512
	return set.Size() > max(p.fewRows, v.len()/share) && v.visible.Size() > p.fewRows
}

func isMuchSmaller(a, b posting.Set) bool { return 2*a.Size() < b.Size() }

// findHits finds the best rows that contain the query.
func (s *searcher) findHits() error {
	s.top.reset(records.Cap)
	s.findIn(values)
	s.findIn(longText)
	for i := range s.top.entries {
		e := &s.top.entries[i]
		hit := records.Hit{Tier: e.grade.Tier()}
		r := e.layer.card(e.row, &hit.Card)
		if err := s.verify(e.layer, r); err != nil {
			return err
		}
		hit.AsTyped = r.asTyped(s.Query)
		if e.grade >= longText.best {
			hit.Snippet = detached(e.layer.segment, s.Query.Snippet(s.longText(e.layer, e.stored())))
		}
		s.Hits = append(s.Hits, hit)
	}
	s.More = s.top.more
	return s.pacer.err
}

// findIn first takes matches of any grade, which for most queries finds all that there are. Where
// there are too many for that, it goes on with one grade at a time, from the best.
func (s *searcher) findIn(p part) {
	for i := range s.views {
		v := &s.views[i]
		v.unseen = uint32(v.len())
		if s.top.admits(p.best, v.layer, 0) && (p == values || v.hasLongText()) {
			s.findAnyGrade(v, p)
		}
	}
	for grade := p.best; grade <= p.worst; grade++ {
		for i := range s.views {
			if v := &s.views[i]; int(v.unseen) < v.len() && s.top.admits(grade, v.layer, v.unseen) {
				s.findGrade(v, p, grade)
			}
		}
	}
}

// findAnyGrade offers s.top a view's matches in order. It stops once an id has been left out,
// unless the matches so far suggest that few remain.
func (s *searcher) findAnyGrade(v *view, p part) {
	s.narrowToText(v, p)
	v.matches = posting.Everything(v.len())
	if v.visible.Size() > p.fewRows {
		v.matches = s.containing(v, p)
	}
	// A frequent query with plenty of rows in scope will have ten matches of a good grade, so findGrade starts at once.
	if p == values && v.visible.Size() > p.fewRows && v.matches.Size()*v.visible.Size() > plentyOfRows*v.len() && s.lookup.IsFrequent(&v.values, s.Query.Text) {
		v.unseen, v.sawNearMiss = 0, true
		return
	}
	matched := 0
	for row, stored := range s.candidates(v, v.matches, 0) {
		if !s.offer(v, p, row, stored) {
			v.sawNearMiss = v.sawNearMiss || s.isNearMiss(v, p, stored)
			continue
		}
		matched++
		// At the rate of matches so far, the rows that are left would have over fewRows more.
		if s.top.more && matched*(v.len()-int(row)) > p.fewRows*int(row+1) {
			v.unseen = row + 1
			return
		}
	}
}

// isNearMiss reports whether a part of a row is a close match for a query of one word. Asking
// that now, while the row is in the cache, usually spares findWords its pass.
func (s *searcher) isNearMiss(v *view, p part, stored storedRow) bool {
	switch {
	case !s.Query.IsOneWord():
		return false
	case p == values:
		return s.Query.HasWords(stored.text(), nil)
	}
	return s.Query.HasWords("", s.longText(v.layer, stored))
}

// findGrade offers s.top the matches of one grade among the rows that findAnyGrade did not reach.
// It stops at the first that ranks too low to enter, since all later ones rank lower still.
func (s *searcher) findGrade(v *view, p part, grade records.Grade) {
	for row, stored := range s.candidates(v, s.ofGrade(v, grade), v.unseen) {
		if !s.top.admits(grade, v.layer, row) {
			return
		}
		s.offer(v, p, row, stored)
	}
}

// offer grades a part of a row, and offers the row to s.top if it matches. It returns false if it does not.
func (s *searcher) offer(v *view, p part, row uint32, stored storedRow) bool {
	e := rankedRow{grade: p.best, row: row, layer: v.layer, id: stored.id()}
	switch {
	case p == values:
		e.grade = s.Query.Grade(stored.text())
	case s.top.hasBetter(&e):
		return true // The row could not improve its id's place, so its long text is not read.
	default:
		e.grade = s.Query.GradeLongText(s.longText(v.layer, stored))
	}
	if e.grade == records.NoMatch {
		return false
	}
	s.top.offer(&e)
	return true
}

// containing returns the candidates that have the query as it is or, in a code such as a phone number, by its letters and digits alone.
func (s *searcher) containing(v *view, p part) posting.Set {
	q, index := s.Query, v.indexOf(p)
	// The candidates include the rows that have the query only in a variant. Unless those are many,
	// they stay, so that isNearMiss sees them.
	set := s.lookup.Containing(index, &s.arena, gram.Anywhere, q.Text, 0)
	if v.isWorthNarrowing(p, set) {
		if literal := s.lookup.Containing(index, &s.arena, gram.Anywhere, q.Text, gram.Literal); isMuchSmaller(literal, set) {
			set, v.sawNearMiss = literal, true
		}
	}
	if p == longText || q.Code == "" || q.Code == q.Text {
		return set
	}
	return s.arena.Any(set, s.inValues(v, gram.Anywhere, q.Code, gram.Code))
}

// ofGrade returns the candidates for one grade.
func (s *searcher) ofGrade(v *view, grade records.Grade) posting.Set {
	text, start, whole, zones := s.Query.Text, gram.ValueStart, wholeValue, gram.Zone(0)
	if grade.InTitle() {
		start, whole, zones = gram.TitleStart, wholeTitle, gram.Title
	}
	if grade.IsBare() {
		text, zones = s.Query.Code, zones|gram.Code
		if text == "" || !v.values.Has(zones) {
			return posting.Set{}
		}
	}
	// A code that has no punctuation of its own gets a bare grade where the query has some.
	var asWritten, bare posting.Set
	written := !grade.IsBare() || text != s.Query.Text
	switch {
	case grade.Tier() == records.Exact:
		if written {
			asWritten = v.values.Key(v.key(whole, text))
		}
		if grade.IsBare() {
			bare = v.values.Key(v.key(wholeBareCode, text))
		}
		return s.arena.All(v.matches, s.arena.Any(asWritten, bare))
	case grade.Tier() == records.Prefix:
		if written {
			asWritten = s.inValues(v, start, text, zones)
		}
		if grade.IsBare() {
			bare = s.inValues(v, gram.BareCodeStart, text, zones)
		}
		return s.arena.Any(asWritten, bare)
	case grade == records.WordOfLongText:
		return s.inLongText(v, gram.WordStart, text, gram.Literal)
	case grade == records.InsideLongText:
		return s.inLongText(v, gram.Anywhere, text, gram.Literal)
	case grade <= records.WordOfValue:
		return s.inValues(v, gram.WordStart, text, zones)
	}
	return s.inValues(v, gram.Anywhere, text, cmp.Or(zones, gram.Literal))
}

// inValues returns the candidates that have a text after a mark, in these zones.
func (s *searcher) inValues(v *view, mark gram.Symbol, text string, zones gram.Zone) posting.Set {
	return s.lookup.Containing(&v.values, &s.arena, mark, text, zones)
}

func (s *searcher) inLongText(v *view, mark gram.Symbol, text string, zones gram.Zone) posting.Set {
	return s.lookup.Containing(&v.longText, &s.arena, mark, text, zones)
}
