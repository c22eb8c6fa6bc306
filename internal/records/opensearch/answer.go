package opensearch

import (
	"slices"
	"strconv"

	"github.com/dowser-search/dowser/internal/records"
)

const (
	// wantedIDs is one more than the cap, so that the answer can tell whether there are more.
	wantedIDs = records.Cap + 1
	// widePage is the size of a repeated subquery, whose rows have turned out to share ids. It is a judgement.
	widePage = 10 * wantedIDs
)

// A subquery is one search of an index, for the best ids that match any of its clauses.
type subquery struct {
	// clauses is ordered from the best tier down.
	clauses []clause
	// found holds the ids that have come back so far. A repeat of the subquery leaves them out.
	found []string
}

func (s *subquery) size() int {
	if len(s.found) > 0 {
		return widePage
	}
	return wantedIDs
}

// A categorySearch is one category's search, from its first subqueries to its answer.
type categorySearch struct {
	search *records.Search
	// scope is the filter for a caller who does not see everything.
	scope clause
	// subqueries is what the next round trip sends.
	subqueries []*subquery
	// askedWords and askedTypo are set once those close matches need no further subquery.
	askedWords, askedTypo bool
	rows                  []*records.Record
}

// newCategorySearch chooses the first subqueries by the scope. A member has few rows, so one
// subquery scores them all. Scoring a whole category would take time in step with its
// size, so there each tier gets a subquery of its own, which stops at its eleventh row.
func newCategorySearch(s *records.Search) *categorySearch {
	q := s.Query
	c := &categorySearch{search: s, askedWords: len(q.Words) == 0}
	tiers := []clause{exact(q), prefix(q), substring(q)}
	if s.Scope.All {
		for _, tier := range tiers {
			c.ask(tier)
		}
		return c
	}
	if !c.askedWords {
		tiers, c.askedWords = append(tiers, everyWord(q)), true
	}
	c.scope = oneOf("scope", s.Scope.IDs...)
	c.ask(tiers...)
	return c
}

func (c *categorySearch) ask(clauses ...clause) {
	c.subqueries = append(c.subqueries, &subquery{clauses: clauses})
}

// appendSubquery appends the body of a search.
func (c *categorySearch) appendSubquery(dst []byte, sub *subquery) []byte {
	dst = append(dst, `{`+rowsOnly+`,"size":`...)
	dst = strconv.AppendInt(dst, int64(sub.size()), 10)
	if len(sub.clauses) == 1 {
		dst = append(append(dst, `,"sort":["rank"],"query":{"bool":{"must":`...), sub.clauses[0]...)
	} else {
		dst = append(append(dst, `,"sort":["_score","rank"],"query":{"bool":{"must":`...), bestOf(sub.clauses)...)
	}
	if !c.search.Scope.All {
		dst = append(append(dst, `,"filter":`...), c.scope...)
	}
	if len(sub.found) > 0 {
		dst = append(append(dst, `,"must_not":`...), oneOf("id", sub.found...)...)
	}
	return append(dst, `}}}`...)
}

// take reads the replies to c.subqueries, and replaces those by the ones to send next.
func (c *categorySearch) take(replies []searchReply) error {
	var again []*subquery
	for i, sub := range c.subqueries {
		rows, err := replies[i].rows()
		if err != nil {
			return err
		}
		full := len(rows) == sub.size()
		for _, packed := range rows {
			rec, err := packed.record()
			if err != nil {
				return err
			}
			if !slices.Contains(sub.found, rec.ID) {
				sub.found = append(sub.found, rec.ID)
			}
			c.rows = append(c.rows, rec)
		}
		if full && len(sub.found) < wantedIDs {
			again = append(again, sub)
		}
	}
	c.subqueries = again
	if len(again) == 0 {
		c.answer()
		c.askForCloseMatches()
	}
	return nil
}

func (c *categorySearch) askForCloseMatches() {
	if !c.askedWords && !c.search.More {
		c.ask(everyWord(c.search.Query))
	}
	if !c.askedTypo && len(c.search.Hits)+len(c.search.Close) == 0 {
		if typo := oneTypo(c.search.Query); typo != "" {
			c.ask(typo)
		}
	}
	c.askedWords, c.askedTypo = true, true
}

// answer grades the rows so far, and checks their scope, by the rules that every engine shares.
func (c *categorySearch) answer() {
	ranking := records.NewRanking(c.search)
	for _, rec := range c.rows {
		ranking.Add(rec)
	}
	ranking.FinishWithClose()
}
