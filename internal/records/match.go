package records

import (
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
)

// Grade is a tier, with substrings told apart by where they start. Lower is better.
type Grade int8

// A row that has one grade also has each of the following ones, as far as InsideWord.
const (
	WholeValue Grade = iota
	StartOfValue
	StartOfWord
	InsideWord
	NoMatch
)

// Tier returns the tier in which a row of this grade is listed.
func (g Grade) Tier() Tier {
	return [...]Tier{Exact, Prefix, Substring, Substring, Unseen}[g]
}

// Grade returns the query's best match in t.
func (q *Query) Grade(t Text) Grade {
	grade := t.grade(q.Text)
	if q.Code != "" && len(q.Code) != len(q.Text) {
		grade = min(grade, t.bareCodes().grade(q.Code))
	}
	return grade
}

func (t Text) grade(needle string) Grade {
	best := NoMatch
	for at := 0; ; at++ {
		skip := strings.Index(string(t[at:]), needle)
		if skip < 0 {
			return best
		}
		at += skip
		switch end := at + len(needle); {
		case !opensValue(t[at-1]):
			if before, _ := utf8.DecodeLastRuneInString(string(t[:at])); !fold.InWord(before) {
				best = min(best, StartOfWord)
			}
			best = min(best, InsideWord)
		case end == len(t) || opensValue(t[end]):
			return WholeValue
		default:
			best = StartOfValue
		}
	}
}

// HasWords reports whether every word of the query occurs in t.
func (q *Query) HasWords(t Text) bool {
	t = t.WithoutApostrophes()
	for i := range q.Words {
		if !t.holds(&q.Words[i]) {
			return false
		}
	}
	return len(q.Words) > 0
}

// HasWordsButForTypo reports whether every word of the query occurs in t but
// one, which is a typo away from a whole word of it.
func (q *Query) HasWordsButForTypo(t Text) bool {
	t = t.WithoutApostrophes()
	var missing *Word
	for i := range q.Words {
		if w := &q.Words[i]; !t.holds(w) {
			if missing != nil || !w.Typo {
				return false
			}
			missing = w
		}
	}
	if missing == nil {
		return false
	}
	for word := range t.WholeWords() {
		if OneTypoApart(missing.Text, word) {
			return true
		}
	}
	return false
}

func (t Text) holds(w *Word) bool {
	return strings.Contains(string(t), w.Text) ||
		w.Code != "" && len(w.Code) != len(w.Text) && strings.Contains(string(t.bareCodes()), w.Code)
}

// OneTypoApart reports whether one character added, dropped or changed, or two
// neighbours swapped, turns a into b.
func OneTypoApart(a, b string) bool {
	for a != "" || b != "" {
		inA, sizeA := utf8.DecodeRuneInString(a)
		inB, sizeB := utf8.DecodeRuneInString(b)
		restA, restB := a[sizeA:], b[sizeB:]
		if inA != inB {
			return restA == b || a == restB || restA == restB || swapped(a, b, sizeA, sizeB)
		}
		a, b = restA, restB
	}
	return false
}

// swapped reports whether a and b differ only in the order of their first two characters.
func swapped(a, b string, sizeA, sizeB int) bool {
	both := sizeA + sizeB
	return len(a) == len(b) && len(a) >= both &&
		a[:sizeA] == b[sizeB:both] && b[:sizeB] == a[sizeA:both] && a[both:] == b[both:]
}
