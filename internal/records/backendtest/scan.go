package backendtest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// Scan is the matching rules written the slow and obvious way. It shares only
// the folding with the code that it checks.
type Scan struct {
	rows []scanRow
}

type scanRow struct {
	records.Record
	title               string
	search, codes, bare []string
	// literal is search and then codes, without apostrophes.
	literal []string
}

// NewScan reads all the rows.
func NewScan(rows records.Rows) (*Scan, error) {
	var s Scan
	for rec, err := range rows {
		if err != nil {
			return nil, err
		}
		row := scanRow{title: fold.Text(rec.Title), search: mapped(rec.Search, fold.Text), codes: mapped(rec.Codes, fold.Text)}
		row.Record = records.Record{Card: rec.Card, Search: slices.Concat(rec.Search, rec.Codes), Scope: slices.Clone(rec.Scope)}
		row.bare, row.literal = mapped(row.codes, lettersAndDigits), mapped(slices.Concat(row.search, row.codes), noApostrophes)
		s.rows = append(s.rows, row)
	}
	slices.SortFunc(s.rows, func(a, b scanRow) int {
		return cmp.Or(cmp.Compare(length(a.title), length(b.title)), cmp.Compare(a.title, b.title), cmp.Compare(a.Title, b.Title),
			cmp.Compare(a.ID, b.ID), cmp.Compare(a.Subtitle, b.Subtitle), cmp.Compare(a.Metadata, b.Metadata), cmp.Compare(a.Link, b.Link))
	})
	return &s, nil
}

// Matches is every row that a search may give, best first. Rows that share an id are all there.
type Matches struct {
	Hits  []records.Hit
	Close []records.Card
}

// Search finds all that matches within scope.
func (s *Scan) Search(scope access.Scope, text string) Matches {
	text = strings.TrimSpace(text)
	query, typed := fold.Text(text), fold.KeepAccents(text)
	if length(text) < 2 || length(query) < 2 {
		return Matches{}
	}
	code := codeOf(query)
	var visible []*scanRow
	var byPlace [4][]records.Hit
	for i := range s.rows {
		row := &s.rows[i]
		if !scope.All && !slices.ContainsFunc(row.Scope, func(id string) bool { return slices.Contains(scope.IDs, id) }) {
			continue
		}
		visible = append(visible, row)
		if place := min(bestPlace(query, row.search), bestPlace(query, row.codes), bestPlace(code, row.bare)); place != nowhere {
			asTyped := typed != query && anyContains(mapped(row.Search, fold.KeepAccents), typed)
			byPlace[place] = append(byPlace[place], records.Hit{Card: row.Card, Tier: min(records.Tier(place), records.Substring), AsTyped: asTyped})
		}
	}
	m := Matches{Hits: slices.Concat(byPlace[:]...)}
	if answer := m.Answer(); len(answer.Hits) < records.Cap {
		m.Close = closeMatches(visible, &answer, query)
	}
	return m
}

// Answer caps the matches, keeping the first row of each id.
func (m Matches) Answer() records.Answer {
	var answer records.Answer
	seen := map[string]bool{}
	for _, hit := range m.Hits {
		if !seen[hit.ID] && len(seen) == records.Cap {
			answer.More = true
			break
		} else if !seen[hit.ID] {
			seen[hit.ID], answer.Hits = true, append(answer.Hits, hit)
		}
	}
	for _, card := range m.Close {
		if !seen[card.ID] && len(seen) < records.Cap {
			seen[card.ID], answer.Close = true, append(answer.Close, card)
		}
	}
	return answer
}

const nowhere = 4

// bestPlace is 0 for a whole value, 1 for its start, 2 for a word's start and 3 for anywhere else.
func bestPlace(query string, values []string) int {
	best := nowhere
	for _, value := range values {
		if query == "" || !strings.Contains(value, query) {
			continue
		}
		if value == query {
			return 0
		}
		previous := ' '
		for at, r := range value {
			switch {
			case !strings.HasPrefix(value[at:], query):
			case at == 0:
				best = min(best, 1)
			case !inWord(previous):
				best = min(best, 2)
			default:
				best = min(best, 3)
			}
			previous = r
		}
	}
	return best
}

func closeMatches(rows []*scanRow, answer *records.Answer, query string) []records.Card {
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(noApostrophes(query))))
	if !slices.ContainsFunc(words, func(w string) bool { return length(w) >= 2 }) {
		return nil
	}
	codes := mapped(words, codeOf)
	var whole, mistyped []records.Card
	var missing []string
	for _, row := range rows {
		missing = missing[:0]
		for i, word := range words {
			if !anyContains(row.literal, word) && (codes[i] == "" || !anyContains(row.bare, codes[i])) {
				missing = append(missing, word)
			}
		}
		if len(missing) == 0 && !answer.Lists(row.ID) {
			whole = append(whole, row.Card)
		} else if len(missing) == 1 && isTypoOfWordIn(missing[0], row.literal[:len(row.search)]) {
			mistyped = append(mistyped, row.Card)
		}
	}
	if len(answer.Hits)+len(whole) > 0 {
		return whole
	}
	return mistyped
}

func isTypoOfWordIn(typed string, values []string) bool {
	letters := []rune(typed)
	if len(letters) < 4 || !allLetters(typed) {
		return false
	}
	for _, value := range values {
		for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return !inWord(r) }) {
			if oneEditApart(letters, []rune(word)) && allLetters(word) {
				return true
			}
		}
	}
	return false
}

// oneEditApart cuts what a and b share at both ends, and looks at what is left.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && slices.Equal(b, []rune{a[1], a[0]})
}

func codeOf(s string) string {
	if code := lettersAndDigits(s); length(code) >= 2 {
		return code
	}
	return ""
}

func lettersAndDigits(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd) }), "")
}

func allLetters(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })
}

func inWord(r rune) bool            { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
func length(s string) int           { return len([]rune(s)) }
func noApostrophes(s string) string { return strings.ReplaceAll(s, "'", "") }

func anyContains(values []string, part string) bool {
	return slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, part) })
}

func mapped(values []string, f func(string) string) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}
