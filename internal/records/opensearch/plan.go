package opensearch

import (
	"slices"
	"strconv"

	"github.com/dowser-search/dowser/internal/records"
)

const (
	// wanted is one more than the cap, which settles `more`.
	wanted = records.Cap + 1
	// widePage is asked for once rows have turned out to share ids.
	widePage = 10 * wanted
)

// A probe is one search of an index, for the best ids that match any of its clauses.
type probe struct {
	// clauses is ordered from the best tier down.
	clauses []clause
	// found is left out when the probe is sent again.
	found []string
}

func (p *probe) size() int {
	if len(p.found) > 0 {
		return widePage
	}
	return wanted
}

// A plan is one category's search, from its first probes to its answer.
type plan struct {
	*records.Search
	scope clause
	// probes is what the next round trip sends.
	probes []*probe
	// askedWords and askedTypo are set once those close matches need no further probe.
	askedWords, askedTypo bool
	rows                  []*records.Record
}

// newPlan suits the probes to the scope. A member's rows are few, so one probe
// scores them all. Over a whole category that would take time in step with its
// size, so each tier gets a probe of its own, which stops at its eleventh row.
func newPlan(s *records.Search) *plan {
	q := s.Query
	p := &plan{Search: s, askedWords: len(q.Words) == 0}
	tiers := []clause{exact(q), prefix(q), substring(q)}
	if s.Scope.All {
		for _, tier := range tiers {
			p.ask(tier)
		}
		return p
	}
	if !p.askedWords {
		tiers, p.askedWords = append(tiers, everyWord(q)), true
	}
	p.scope = oneOf("scope", s.Scope.IDs...)
	p.ask(tiers...)
	return p
}

func (p *plan) ask(clauses ...clause) { p.probes = append(p.probes, &probe{clauses: clauses}) }

// appendProbe appends the body of a search.
func (p *plan) appendProbe(dst []byte, probe *probe) []byte {
	dst = append(dst, `{`+rowsOnly+`,"size":`...)
	dst = strconv.AppendInt(dst, int64(probe.size()), 10)
	if len(probe.clauses) == 1 {
		dst = append(append(dst, `,"sort":["rank"],"query":{"bool":{"must":`...), probe.clauses[0]...)
	} else {
		dst = append(append(dst, `,"sort":["_score","rank"],"query":{"bool":{"must":`...), bestOf(probe.clauses)...)
	}
	if !p.Scope.All {
		dst = append(append(dst, `,"filter":`...), p.scope...)
	}
	if len(probe.found) > 0 {
		dst = append(append(dst, `,"must_not":`...), oneOf("id", probe.found...)...)
	}
	return append(dst, `}}}`...)
}

// take reads the replies to p.probes, and leaves there what is still to be asked.
func (p *plan) take(replies []searchReply) error {
	var again []*probe
	for i, probe := range p.probes {
		rows, err := replies[i].rows()
		if err != nil {
			return err
		}
		full := len(rows) == probe.size()
		for _, packed := range rows {
			rec, err := packed.record()
			if err != nil {
				return err
			}
			if !slices.Contains(probe.found, rec.ID) {
				probe.found = append(probe.found, rec.ID)
			}
			p.rows = append(p.rows, rec)
		}
		if full && len(probe.found) < wanted {
			again = append(again, probe)
		}
	}
	if p.probes = again; len(again) == 0 {
		p.answer()
		p.askForCloseMatches()
	}
	return nil
}

func (p *plan) askForCloseMatches() {
	if !p.askedWords && len(p.Hits) < records.Cap {
		p.ask(everyWord(p.Query))
	}
	if !p.askedTypo && len(p.Hits)+len(p.Close) == 0 {
		if typo := oneTypo(p.Query); typo != "" {
			p.ask(typo)
		}
	}
	p.askedWords, p.askedTypo = true, true
}

// answer puts the rows so far through the rules that every engine shares, scope included.
func (p *plan) answer() {
	var hits, worded, mistyped []*records.Record
	for _, rec := range p.rows {
		switch text := rec.Text(); {
		case p.Query.Grade(text) != records.NoMatch:
			hits = append(hits, rec)
		case p.Query.HasWords(text):
			worded = append(worded, rec)
		case p.Query.HasWordsButForTypo(text):
			mistyped = append(mistyped, rec)
		}
	}
	p.Answer = p.best(hits)
	if len(hits)+len(worded) == 0 {
		worded = mistyped
	}
	worded = slices.DeleteFunc(worded, func(rec *records.Record) bool { return p.Lists(rec.ID) })
	for _, hit := range p.best(worded).Hits {
		if len(p.Hits)+len(p.Close) < records.Cap {
			p.Close = append(p.Close, hit.Card)
		}
	}
}

func (p *plan) best(rows []*records.Record) records.Answer {
	s := records.Search{Query: p.Query, Scope: p.Scope}
	ranking := records.NewRanking(&s)
	for _, rec := range rows {
		ranking.Add(rec)
	}
	ranking.Finish()
	return s.Answer
}
