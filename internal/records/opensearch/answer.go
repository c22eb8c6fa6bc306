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
	// clauses is ordered from the best grade down.
	clauses []clause
	// longText is set where the rows must come with their long text.
	longText bool
	// found holds the ids that the subquery leaves out, since they are known already.
	found []string
	size  int
}

// A categorySearch is one category's search, from its first subqueries to its answer.
type categorySearch struct {
	search   *records.Search
	category *categoryIndex
	ranking  *records.Ranking
	// scope is the filter for a caller who does not see everything.
	scope clause
	// fewRows is set where the scope keeps the caller to a part of the category.
	fewRows bool
	// subqueries is what the next round trip sends, and stages choose those of the trips after it.
	subqueries []*subquery
	stages     []func()
	// crowded is set once rows that share an id have filled a page.
	crowded bool
}

// newCategorySearch starts with the three clauses that settle most searches. Each later
// stage asks only for what the answer still lacks, and most ask for nothing.
func newCategorySearch(s *records.Search, category *categoryIndex) *categorySearch {
	c := &categorySearch{search: s, category: category, ranking: records.NewRanking(s), fewRows: category.isBoundary(s.Scope)}
	if !s.Scope.All {
		c.scope = inScope(s.Scope)
	}
	q := s.Query
	first := []clause{exact(q), ofGrade(q, records.StartOfTitle), substring(q)}
	switch {
	case category.hasLongText:
		c.stages = []func(){c.askForBetterGrades, c.askForWordsOfLongText, c.askForRestOfLongText, c.askForTypo}
	case c.fewRows:
		first = append(first, everyWord(q, false))
		c.stages = []func(){c.askForBetterGrades, c.askForTypo}
	default:
		c.stages = []func(){c.askForBetterGrades, c.askForEveryWord, c.askForTypo}
	}
	c.ask(subquery{}, first...)
	return c
}

// ask sends those of the clauses that are not empty. A member has few rows, so one subquery scores
// them all. Scoring a whole category would take time in step with its size, so there each clause
// gets a subquery of its own, which stops at its eleventh row.
func (c *categorySearch) ask(like subquery, clauses ...clause) {
	clauses = slices.DeleteFunc(clauses, func(each clause) bool { return each == "" })
	together := 1
	if c.fewRows {
		together = max(len(clauses), 1)
	}
	for some := range slices.Chunk(clauses, together) {
		c.subqueries = append(c.subqueries, &subquery{some, like.longText, slices.Clone(like.found), wantedIDs - len(like.found)})
	}
}

// askForBetterGrades looks for the rows that the first clauses may have hidden. Those
// cover several grades each, so a row of a better grade may lie past the end of a full page.
func (c *categorySearch) askForBetterGrades() {
	if !c.hitsWereCut() && !c.crowded {
		return
	}
	q, last := c.search.Query, c.ranking.GradeToBeat()
	var clauses []clause
	if last == records.WholeValue || c.crowded {
		clauses = append(clauses, ofGrade(q, records.WholeTitle))
	}
	for grade := records.StartOfValue; grade <= min(last, records.InsideTitle); grade++ {
		clauses = append(clauses, ofGrade(q, grade))
	}
	c.ask(subquery{}, clauses...)
}

// askForWordsOfLongText has a round trip to itself, so that a common word brings back no more long text than the answer needs.
func (c *categorySearch) askForWordsOfLongText() {
	c.askForRest(ofGrade(c.search.Query, records.WordOfLongText))
}

func (c *categorySearch) askForRestOfLongText() {
	c.askForRest(ofGrade(c.search.Query, records.InsideLongText), everyWord(c.search.Query, true))
}

func (c *categorySearch) askForEveryWord() { c.askForRest(everyWord(c.search.Query, false)) }

func (c *categorySearch) askForTypo() {
	if len(c.search.Hits)+len(c.search.Close) == 0 {
		c.ask(subquery{}, oneTypo(c.search.Query))
	}
}

// askForRest asks for rows to fill the places that the hits so far leave free.
func (c *categorySearch) askForRest(clauses ...clause) {
	if c.hitsWereCut() {
		return
	}
	rest := subquery{longText: c.category.hasLongText}
	for _, hit := range c.search.Hits {
		rest.found = append(rest.found, hit.ID)
	}
	c.ask(rest, clauses...)
}

// hitsWereCut reports whether the answer is ten hits, and known to have more.
func (c *categorySearch) hitsWereCut() bool {
	return c.search.More && len(c.search.Hits) == records.Cap
}

func (c *categorySearch) searches() int { return len(c.subqueries) }

func (c *categorySearch) appendSearch(dst []byte, i int) []byte {
	sub := c.subqueries[i]
	dst = strconv.AppendInt(append(appendRowsOnly(append(dst, '{'), sub.longText), `,"size":`...), int64(sub.size), 10)
	if len(sub.clauses) == 1 {
		dst = append(append(dst, `,"sort":["order"],"query":{"bool":{"must":`...), sub.clauses[0]...)
	} else {
		dst = append(append(dst, `,"sort":["_score","order"],"query":{"bool":{"must":`...), bestOf(sub.clauses)...)
	}
	if c.scope != "" {
		dst = append(append(dst, `,"filter":`...), c.scope...)
	}
	if len(sub.found) > 0 {
		dst = append(append(dst, `,"must_not":`...), hasID(sub.found...)...)
	}
	return append(dst, `}}}`...)
}

// take reads the replies to c.subqueries, and replaces those by the ones to send next. The
// ranking grades the rows again, and checks their scope, by the rules that every engine shares.
func (c *categorySearch) take(replies []searchReply) error {
	var again []*subquery
	for i, sub := range c.subqueries {
		rows, err := replies[i].records()
		if err != nil {
			return err
		}
		for j := range rows {
			if !slices.Contains(sub.found, rows[j].ID) {
				sub.found = append(sub.found, rows[j].ID)
			}
			c.ranking.Add(&rows[j])
		}
		if len(rows) == sub.size && len(sub.found) < wantedIDs {
			sub.size, c.crowded = laterPage(sub.longText), true
			again = append(again, sub)
		}
	}
	c.subqueries = again
	c.ranking.FinishWithClose()
	for len(c.subqueries) == 0 && len(c.stages) > 0 {
		c.stages[0]()
		c.stages = c.stages[1:]
	}
	return nil
}

// laterPage returns the size of the pages after a first. Rows with long text may each be a megabyte, so few come at a time.
func laterPage(longText bool) int {
	if longText {
		return wantedIDs
	}
	return widePage
}
