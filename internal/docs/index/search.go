package index

import (
	"github.com/dowser-search/dowser/internal/docs"
)

// A searcher is the working memory of one search of a view. Searchers are pooled.
type searcher struct {
	view *view
	// queries has the query as each of the view's languages reads it.
	queries []parsedQuery
	// wantedEditions says, for each edition, whether its sections may be results.
	wantedEditions []bool
	// sections counts the wanted sections of the language that has the most.
	sections int

	// These are the accumulators for one part, with a lane for each section and for each page.
	sectionScores, pageScores lanes
	scoredPart                *part

	limit int
	// defersEligibility lets sections into top unchecked, for guessTop to check afterwards.
	defersEligibility bool
	top               []scoredSection // best first

	routing routing
	meaning meaning
	// corrected is the query as it was searched, where a word was respelt.
	corrected string
	// text is a buffer for a section's folded text.
	text []byte
}

func newSearcher(v *view) *searcher {
	s := &searcher{view: v, queries: make([]parsedQuery, len(v.languages))}
	slots := make([]int, len(v.parts))
	for i := range v.languages {
		l := &v.languages[i]
		s.queries[i] = parsedQuery{searcher: s, view: v, language: l, slots: slots, analyzer: analyzer{stem: l.stemKey}}
	}
	return s
}

// Search returns the best sections that match, most relevant first.
func (x *Index) Search(q docs.Query, groups []string) docs.Answer {
	v := x.viewFor(groups)
	s := v.searchers.Get().(*searcher)
	defer v.searchers.Put(s)

	return s.answer(s.search(q))
}

// search leaves the answer to q in s.top.
func (s *searcher) search(q docs.Query) verdict {
	query := s.rank(q)
	hasLeaders, v := s.lead(query), s.judge(query)
	if v.isMiss() && !hasLeaders {
		s.top = s.top[:0]
	}
	return v
}

// answer makes results of s.top.
func (s *searcher) answer(v verdict) docs.Answer {
	s.foreseeResults()
	results := make([]docs.Result, len(s.top))
	for i, r := range s.top {
		results[i] = s.result(r.sectionRef)
	}
	return docs.Answer{Results: results, Corrected: s.corrected, Unmatched: v.unmatched}
}

// rank leaves the sections that score best in s.top, and returns the query as it was searched.
func (s *searcher) rank(q docs.Query) (searched string) {
	s.parse(q)
	s.correct(&q)
	s.limit = q.Limit
	s.fillTop()
	for i := range s.queries {
		s.fillUnscored(&s.queries[i])
	}
	return q.Text
}

// parse gives each language's query the parts that q wants, and then its words.
func (s *searcher) parse(q docs.Query) {
	s.wantedEditions, s.sections = s.view.editions.choose(s.wantedEditions[:0], q), 0
	for i := range s.queries {
		s.queries[i].reset()
	}
	for n := range s.view.parts {
		if part := &s.view.parts[n]; s.wantedEditions[part.edition] {
			p := &s.queries[part.language]
			p.include(n)
			s.sections = max(s.sections, p.sections)
		}
	}
	words := s.findRoute(q.Text)
	for i := range s.queries {
		if p := &s.queries[i]; len(p.parts) > 0 {
			p.parse(words)
		}
	}
	s.quantizeWeights()
	s.scoredPart = nil
}

// anyQuery returns the query in one of the searched languages, or nil if no page is searched.
func (s *searcher) anyQuery() *parsedQuery {
	for i := range s.queries {
		if p := &s.queries[i]; len(p.parts) > 0 {
			return p
		}
	}
	return nil
}

// words returns the query's words. All languages have the same tokens, and differ in what they find for them.
func (s *searcher) words() []queryWord {
	if p := s.anyQuery(); p != nil {
		return p.words
	}
	return nil
}

// isFound reports whether any language has a way to match the i-th word.
func (s *searcher) isFound(i int) bool {
	for j := range s.queries {
		if p := &s.queries[j]; len(p.parts) > 0 && p.words[i].isFound {
			return true
		}
	}
	return false
}

func (s *searcher) queryFor(section sectionRef) *parsedQuery {
	return &s.queries[s.view.parts[section.part].language]
}
