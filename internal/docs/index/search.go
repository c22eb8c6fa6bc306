package index

import (
	"slices"

	"github.com/dowser-search/dowser/internal/docs"
)

// headStartPostings is how many postings are looked at before all sections are skimmed.
const headStartPostings = 200

// A searcher is the memory that one search needs, kept for the next.
type searcher struct {
	plan
	sectionScores, pageScores lanes
	// chosen says, by edition, whether it was asked for.
	chosen     []bool
	anyVersion bool
	best       []ranked
}

type ranked struct{ section, score uint32 }

func (x *Index) newSearcher() *searcher {
	return &searcher{
		plan:          plan{Index: x, analyzer: analyzer{stem: x.stemKey}},
		sectionScores: newLanes(len(x.sections)),
		pageScores:    newLanes(len(x.pages)),
	}
}

// Search returns the best sections that match, most relevant first.
func (x *Index) Search(q docs.Query) []docs.Result {
	s := x.searchers.Get().(*searcher)
	defer x.searchers.Put(s)

	s.rank(q)
	results := make([]docs.Result, len(s.best))
	for i, r := range s.best {
		results[i] = s.result(r.section)
	}
	return results
}

func (s *searcher) rank(q docs.Query) {
	s.parse(q.Text)
	s.chosen, s.anyVersion = s.editions.choose(s.chosen[:0], q), q.Version == ""
	s.best = s.best[:0]
	if len(s.clauses) > 0 && q.Limit > 0 {
		s.score()
		s.pick(q.Limit)
		s.fill(q.Limit)
	}
}

func (s *searcher) score() {
	clear(s.sectionScores)
	clear(s.pageScores)
	for _, t := range s.terms {
		scores := s.sectionScores
		if t.key.kind() == kindPageStem {
			scores = s.pageScores
		}
		ids, impacts := s.ids[t.list.start:t.list.end], s.impacts[t.list.start:t.list.end]
		switch spread := s.spread(t.key, t.list); {
		case t.isFlat:
			scores.addFlat(ids, impacts, t.gain)
		case spread != nil:
			scores.addDense(spread, t.gain)
		default:
			scores.addSparse(ids, impacts, t.gain)
		}
	}
}

// pick keeps the best sections that answer, by their own score plus their page's.
func (s *searcher) pick(limit int) {
	toBeat := s.headStart(limit)
	for page := range uint32(len(s.pages)) {
		pageScore, end := s.pageScores.at(page), s.firstOf[page+1]
		for section := s.firstOf[page]; ; section++ {
			if section = s.sectionScores.next(section, end, toBeat-min(toBeat, pageScore)); section == end {
				break
			}
			if s.answers(section) {
				toBeat = max(toBeat, s.keep(s.ranked(section), limit))
			}
		}
	}
}

// headStart returns a score that at least limit sections beat, or 0. It looks in the
// weightiest short lists, where the best mostly are, so that pick can skip nearly all the rest.
func (s *searcher) headStart(limit int) (least uint32) {
	slices.SortFunc(s.terms, func(a, b term) int { return int(b.gain.times) - int(a.gain.times) })
	budget := headStartPostings
	for _, t := range s.terms {
		if t.key.kind() == kindPageStem || t.list.len() > budget {
			continue
		}
		budget -= t.list.len()
		for _, section := range s.ids[t.list.start:t.list.end] {
			if r := s.ranked(section); r.score > least && !slices.Contains(s.best, r) && s.answers(section) {
				least = s.keep(r, limit)
			}
		}
	}
	s.best = s.best[:0]
	return max(least, 1) - 1
}

func (s *searcher) ranked(section uint32) ranked {
	return ranked{section, s.sectionScores.at(section) + s.pageScores.at(s.pageOf[section])}
}

// keep puts r in its place, after its equals, and returns the score that the next must beat.
func (s *searcher) keep(r ranked, limit int) uint32 {
	if len(s.best) < limit {
		s.best = append(s.best, r)
	}
	i := len(s.best) - 1
	for ; i > 0 && s.best[i-1].score < r.score; i-- {
		s.best[i] = s.best[i-1]
	}
	s.best[i] = r
	if len(s.best) < limit {
		return 0
	}
	return s.best[limit-1].score
}

// answers reports whether a section matches, is in an edition that was asked
// for, and is not a later version of one that answers.
func (s *searcher) answers(section uint32) bool {
	if !s.chosen[s.editions.ofPage[s.pageOf[section]]] || !s.matches(section) {
		return false
	}
	for earlier := s.editions.earlier; earlier != nil && s.anyVersion && earlier[section] != section; {
		if section = earlier[section]; s.matches(section) {
			return false
		}
	}
	return true
}

// fill gives the places that are left to sections which match with no score
// to show for it: by a way to finish the last word that was too rare to rank.
func (s *searcher) fill(limit int) {
	for c := 0; len(s.best) < limit; c++ {
		for c == len(s.clauses) {
			u := &s.unranked
			if u.first == u.end {
				return
			}
			s.require(append(u.beside, s.stems[u.first])...)
			u.first++
		}
		s.fillFrom(s.clauses[c], limit)
	}
}

func (s *searcher) fillFrom(c clause, limit int) {
	for _, section := range s.ids[c[0].start:c[0].end] {
		listed := func(r ranked) bool { return r.section == section }
		if len(s.best) < limit && s.meets(c, section) &&
			!slices.ContainsFunc(s.best, listed) && s.answers(section) {
			s.best = append(s.best, ranked{section: section})
		}
	}
}
