package records

import (
	"iter"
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

// findWord returns a place that holds one of a word's spellings.
func (long LongText) findWord(w *Word) place {
	for _, find := range [...]func(*Passage, *Spelling) place{(*Passage).findAsItIs, (*Passage).findAcrossJoints, (*Passage).findSpeltOut} {
		for i := range long {
			for j := range w.Spellings {
				if s := &w.Spellings[j]; s.Place.InPassages() {
					if match := find(&long[i], s); match.found() {
						return match
					}
				}
			}
		}
	}
	return place{}
}

func (p *Passage) findAsItIs(s *Spelling) place {
	for from := 0; from < len(p.Folded); from++ {
		if s.Text != "" {
			skip := indexLong(p.Folded[from:], s.Text)
			if skip < 0 {
				break
			}
			from += skip
		}
		if to := s.endAsItIs(p.Folded, from); to > 0 {
			return place{p, from, to}
		}
	}
	return place{}
}

// findAcrossJoints never runs across a space, since to index every two words of prose as one would take too much memory.
func (p *Passage) findAcrossJoints(s *Spelling) place {
	for start, end := range wordsWithJoints(p.Folded) {
		if from, to := s.index(p.Folded[start:end]); to > 0 {
			return place{p, start + from, start + to}
		}
	}
	return place{}
}

// findSpeltOut goes by the folded words, since it is slow to get the original of each and spell that out.
func (p *Passage) findSpeltOut(s *Spelling) place {
	if !hasSpeltUmlaut(s.Text) || !p.mayHaveUmlaut() {
		return place{}
	}
	next, reader := 0, p.Reader()
	for folded := range strings.SplitSeq(p.Folded, " ") {
		from, to := next, next+len(folded)
		next = to + 1
		if !maySpellOut(folded, s.Text) {
			continue
		}
		// The original may come with a part of a neighbouring word.
		for word := range strings.FieldsSeq(reader.Original(from, to)) {
			if _, end := s.index(speltOut(word)); end > 0 && fold.Text(word) == folded {
				return place{p, from, to}
			}
		}
	}
	return place{}
}

// mayHaveUmlaut looks only at the edits. They hold every character that folding changed, and are far shorter than the text.
func (p *Passage) mayHaveUmlaut() bool { return mayHaveUmlaut(p.Edits) }

// speltWords yields each word that has umlauts, with those spelt out.
func (p *Passage) speltWords(yield func(string) bool) {
	if !p.mayHaveUmlaut() {
		return
	}
	for word := range strings.FieldsSeq(p.Original(0, len(p.Folded))) {
		if spelt := speltOut(word); spelt != "" && !yield(spelt) {
			return
		}
	}
}

// Variants yields the other forms in which a close match may find the passage's words: without
// their joints, and with their umlauts spelt out. An index needs them beside the folded text.
func (p *Passage) Variants() iter.Seq[string] {
	return func(yield func(string) bool) {
		for from, to := range wordsWithJoints(p.Folded) {
			if !yield(joined(p.Folded[from:to])) {
				return
			}
		}
		for spelt := range p.speltWords {
			if variant := joined(spelt); !yield(spelt) || variant != spelt && !yield(variant) {
				return
			}
		}
	}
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
	for i := range q.Words {
		if w := &q.Words[i]; !t.holds(w) {
			if match, grade := long.find(w.Text); grade == WordOfLongText && w.Spellings[0].Place == Anywhere {
				return match.snippet()
			}
			return long.findWord(w).snippet()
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
