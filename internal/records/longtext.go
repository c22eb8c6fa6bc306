package records

import (
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
)

// LongText is the values of a row's `text` columns, ready to be matched.
type LongText []Passage

// Passage is one value of long text.
type Passage struct {
	Column string
	fold.Reversible
}

// FoldLongText folds the record's long text.
func (r *Record) FoldLongText() (long LongText) {
	for _, cell := range r.LongText {
		long = append(long, Passage{cell.Column, fold.Reversibly(cell.Value)})
	}
	return long
}

// A place is a range of a passage's folded text. The zero value is nowhere.
type place struct {
	passage  *Passage
	from, to int
}

func (p place) found() bool { return p.passage != nil }

// GradeLongText returns the query's best match in long text.
func (q *Query) GradeLongText(long LongText) Grade {
	_, grade := long.find(q.Text)
	return grade
}

// find returns the first match at the start of a word, or else the first match.
func (long LongText) find(needle string) (first place, _ Grade) {
	grade := NoMatch
	for i := range long {
		text := long[i].Folded
		for at := 0; ; at++ {
			skip := indexLong(text[at:], needle)
			if skip < 0 {
				break
			}
			at += skip
			here := place{&long[i], at, at + len(needle)}
			if startsWord(text, at) {
				return here, WordOfLongText
			}
			if !first.found() {
				first, grade = here, InsideLongText
			}
		}
	}
	return first, grade
}

// findWord returns the first place that holds a word as it is or, failing that, with apostrophes in it.
func (long LongText) findWord(word string) place {
	for i := range long {
		if at := indexLong(long[i].Folded, word); at >= 0 {
			return place{&long[i], at, at + len(word)}
		}
	}
	return long.findWithApostrophes(word)
}

func (long LongText) findWithApostrophes(word string) place {
	for i := range long {
		if from, to := indexWithApostrophes(long[i].Folded, word); from < to {
			return place{&long[i], from, to}
		}
	}
	return place{}
}

const (
	// snippetLength is in characters. A match that is longer is shown whole.
	snippetLength = 160
	// longestCut is how many characters a snippet gives up at either end so as not to cut a word.
	longestCut = 20
)

// Snippet returns the long text around a hit that lies there.
func (q *Query) Snippet(long LongText) string {
	match, _ := long.find(q.Text)
	return match.snippet()
}

// SnippetOfWords returns, for a close match, the long text around the first word of the query
// that t lacks. It returns nothing if t has them all.
func (q *Query) SnippetOfWords(t Text, long LongText) string {
	if len(long) == 0 {
		return ""
	}
	t = t.WithoutApostrophes()
	for i := range q.Words {
		if w := &q.Words[i]; !t.holds(w) {
			if match, _ := long.find(w.Text); match.found() {
				return match.snippet()
			}
			return long.findWithApostrophes(w.Text).snippet()
		}
	}
	return ""
}

// snippet widens the place on both sides, and returns its original text on one line.
func (p place) snippet() string {
	if !p.found() {
		return ""
	}
	text, from, to := strings.TrimSuffix(p.passage.Folded, " "), p.from, p.to
	for length := utf8.RuneCountInString(text[from:to]); length < snippetLength && to-from < len(text); {
		if _, size := utf8.DecodeRuneInString(text[to:]); size > 0 {
			to, length = to+size, length+1
		}
		if _, size := utf8.DecodeLastRuneInString(text[:from]); size > 0 {
			from, length = from-size, length+1
		}
	}
	var before, after string
	if from > 0 {
		before = "…"
		if cut := strings.IndexByte(text[from-1:p.from], ' '); cut >= 0 && isShortCut(text[from:from+cut]) {
			from += cut
		}
	}
	if to < len(text) {
		after = "…"
		if cut := strings.LastIndexByte(text[p.to:to+1], ' '); cut >= 0 && isShortCut(text[p.to+cut:to]) {
			to = p.to + cut
		}
	}
	return before + strings.Join(strings.Fields(p.passage.Original(from, to)), " ") + after
}

func isShortCut(text string) bool { return utf8.RuneCountInString(text) <= longestCut }
