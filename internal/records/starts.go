package records

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
)

// A variant (see Text.Variants) does not show where its words start. So "onsm" is a part of the variant "jasonsmith", and
// yet no match. An index for which such candidates are costly can also hold each row's starts: the
// first few letters at each place where a match in a variant may begin.

// startLength is in letters. It is a judgement: few rows have four by chance.
const startLength = 4

// NeedsVariants reports whether a row may hold the spelling only in a variant, which a single character never is.
func (s *Spelling) NeedsVariants() bool { return longEnough(s.Text) || s.Next != (Syllables{}) }

// Start returns a start of every row that holds the spelling only in a variant. It is empty where there need be none.
func (s *Spelling) Start() string {
	if s.Next != (Syllables{}) || endsWord(s.Text, 0) || startsUnspaced(s.Text) {
		return ""
	}
	letters := firstLetters(s.Text)
	if length := utf8.RuneCountInString(letters); length == startLength || length > 1 && letters == s.Text {
		return letters
	}
	return ""
}

// MustStartWord reports whether a row holds the spelling only after a character that parts words, or at the start of a text.
func (s *Spelling) MustStartWord() bool { return s.Place == WordStart && !startsUnspaced(s.Text) }

// Starts yields the starts of the search values, some of them more than once.
func (t Text) Starts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for kind, value := range t.All {
			if !kind.isCode() && !yieldStarts(value, kind == speltValue, yield) {
				return
			}
		}
	}
}

// Starts yields the starts of the passage, some of them more than once.
func (p *Passage) Starts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for from, to := range wordsWithJoints(p.Folded) {
			if !yieldStarts(p.Folded[from:to], false, yield) {
				return
			}
		}
		for spelt := range p.speltWords {
			if !yieldStarts(spelt, true, yield) {
				return
			}
		}
	}
}

func yieldStarts(text string, spelt bool, yield func(string) bool) bool {
	// Past its last joint, text is the same as its variant.
	end := len(text)
	if !spelt {
		end = max(lastJoint(text), 0)
	}
	var lastInside int
	for at, r := range text[:end] {
		if at == 0 || text[at-1] == ' ' {
			lastInside = at + lastStartInside(upTo(text[at:], " "), spelt)
		}
		if !fold.InWord(r) || at > lastInside && !startsWord(text, at) || startsUnspaced(text[at:]) {
			continue
		}
		letters := firstLetters(text[at:])
		for length := utf8.RuneCountInString(letters); length > 1; length-- {
			// A spelling shorter than a start needs no variant where the text has it as it is.
			if length < startLength && !spelt && strings.HasPrefix(text[at:], letters) {
				break
			}
			if !yield(letters) {
				return false
			}
			_, size := utf8.DecodeLastRuneInString(letters)
			letters = letters[:len(letters)-size]
		}
	}
	return true
}

// lastStartInside returns the last offset at which a match may begin inside a word, which it may
// if it goes on to an apostrophe or to an umlaut that is spelt out. It returns -1 where there is none.
func lastStartInside(word string, spelt bool) int {
	last := strings.LastIndexByte(word, '\'')
	for at := len(word) - 2; spelt && at > last; at-- {
		if hasSpeltUmlaut(word[at : at+2]) {
			return at
		}
	}
	return last
}

// firstLetters returns up to startLength characters of text, without those that part words.
func firstLetters(text string) string {
	if len(text) >= startLength && strings.TrimLeft(text[:startLength], asciiLetters) == "" {
		return text[:startLength]
	}
	letters := make([]rune, 0, startLength)
	for _, r := range text {
		if len(letters) == startLength {
			break
		}
		if fold.InWord(r) {
			letters = append(letters, r)
		}
	}
	return string(letters)
}
