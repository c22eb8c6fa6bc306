package memory

import (
	"slices"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// A part is the part of each row that a search for hits is looking at.
type part struct {
	best, worst records.Grade
	// fewRows is how many rows it takes less time to grade than to narrow down by another lookup.
	fewRows int
}

var (
	values   = part{records.WholeTitle, records.InsideValue, 32}
	longText = part{records.WordOfLongText, records.InsideLongText, 1}
)

// A frequent query has plenty of matches if about this many candidates are in scope. The number is a judgement.
const plentyOfRows = 200

// findHits finds the best rows that contain the query.
func (s *searcher) findHits() error {
	s.top.reset(records.Cap)
	s.findIn(values)
	s.findIn(longText)
	for i := range s.top.entries {
		e := &s.top.entries[i]
		hit := records.Hit{Tier: e.grade.Tier()}
		r := e.stored().decode(&hit.Card)
		if err := s.verify(e.layer, r); err != nil {
			return err
		}
		hit.AsTyped = r.asTyped(s.Query)
		if e.grade >= longText.best {
			hit.Snippet = s.Query.Snippet(s.longText(e.layer, e.stored()))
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
		if s.top.admits(p.best, v.layer, 0) && (p == values || len(v.pages) > 0) {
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
	v.matches = posting.Everything(v.len())
	if v.visible.Size() > p.fewRows {
		v.matches = s.containing(v, p, gram.Anywhere, 0)
	}
	// Where ten of a good grade are sure to be found, taking ten of any grade first is wasted.
	if p == values && v.visible.Size() > p.fewRows && v.matches.Size()*v.visible.Size() > plentyOfRows*v.len() && s.lookup.IsFrequent(&v.values, s.Query.Text) {
		v.unseen, v.sawNearMiss = 0, true
		return
	}
	matched := 0
	for row, stored := range s.candidates(v, v.matches, 0) {
		if !s.offer(v, p, row, stored) {
			v.sawNearMiss = v.sawNearMiss || s.matchesButForApostrophes(v, p, stored)
			continue
		}
		matched++
		if s.top.more && matched*(v.len()-int(row)) > p.fewRows*int(row+1) {
			v.unseen = row + 1
			return
		}
	}
}

// matchesButForApostrophes reports whether a query of one word would match a part of a row that had
// no apostrophes. Asking that now, while the row is in the cache, usually spares findWords its pass.
func (s *searcher) matchesButForApostrophes(v *view, p part, stored storedRow) bool {
	switch {
	case !s.Query.IsOneWord():
		return false
	case p == values:
		return records.HasWithApostrophes(string(stored.text()), s.Query.Text)
	}
	return slices.ContainsFunc(s.longText(v.layer, stored), func(p records.Passage) bool { return records.HasWithApostrophes(p.Folded, s.Query.Text) })
}

// findGrade offers s.top the matches of one grade among the rows that findAnyGrade did not reach.
// It stops at the first that ranks too low to enter, since all later ones rank lower still.
func (s *searcher) findGrade(v *view, p part, grade records.Grade) {
	var zones gram.Zone
	if grade.InTitle() {
		zones = gram.Title
	}
	var set posting.Set
	switch grade {
	case records.WholeTitle:
		set = s.arena.All(v.matches, s.equalTo(v, wholeTitle))
	case records.WholeValue:
		set = s.arena.All(v.matches, s.equalTo(v, wholeValue))
	case records.StartOfTitle:
		set = s.containing(v, p, gram.TitleStart, zones)
	case records.StartOfValue:
		set = s.containing(v, p, gram.ValueStart, 0)
	case records.WordOfTitle, records.WordOfValue, records.WordOfLongText:
		set = s.containing(v, p, gram.WordStart, zones)
	default:
		set = s.containing(v, p, gram.Anywhere, zones)
	}
	for row, stored := range s.candidates(v, set, v.unseen) {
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
		return true // Long text takes too long to read for nothing.
	default:
		e.grade = s.Query.GradeLongText(s.longText(v.layer, stored))
	}
	if e.grade == records.NoMatch {
		return false
	}
	s.top.offer(&e)
	return true
}

// containing returns the candidates that have the query after a mark, in these zones.
func (s *searcher) containing(v *view, p part, mark gram.Symbol, zones gram.Zone) posting.Set {
	if p == longText {
		return s.lookup.Containing(&v.longText, &s.arena, mark, s.Query.Text, 0)
	}
	return s.inValues(v, mark, s.Query.Text, s.Query.Code, zones)
}

// inValues returns the candidates that have a text as it is or, in a code such as a phone number, by its letters and digits alone.
func (s *searcher) inValues(v *view, mark gram.Symbol, text, code string, zones gram.Zone) posting.Set {
	set := s.lookup.Containing(&v.values, &s.arena, mark, text, zones)
	if code == "" || code == text {
		return set
	}
	return s.arena.Any(set, s.lookup.Containing(&v.values, &s.arena, mark, code, zones|gram.Code))
}

// equalTo returns the candidates that have the query, or its code, as a whole value.
func (s *searcher) equalTo(v *view, kind keyKind) posting.Set {
	set := v.values.Key(v.key(kind, s.Query.Text))
	if code := s.Query.Code; code != "" && code != s.Query.Text {
		return s.arena.Any(set, v.values.Key(v.key(kind, code)))
	}
	return set
}
