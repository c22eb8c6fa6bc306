package records

import (
	"bytes"
	"iter"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
)

// Text is all that a record can match on apart from its long text, in one string. Each folded value
// follows a byte that tells its kind and that UTF-8 never uses, so no match runs from one value into the next:
//
//	‹search, title›renee kuhn‹search›renee@fern.example‹code›+1 555-0147‹bare code›15550147
type Text string

// Kind is the byte that opens a value in a Text. Values come in this order.
type Kind byte

// A code that has only letters and digits is held once, as a BareCode.
const (
	SearchValue Kind = 0xFE - 2*iota
	CodeValue
	BareCode

	// InTitle is added to the kind of a value that is the record's title.
	InTitle Kind = 1
)

// Is reports whether k is this kind, in the title or not.
func (k Kind) Is(kind Kind) bool { return k&^InTitle == kind }

func opensValue(b byte) bool { return b >= byte(BareCode) }

// Text folds the record's values.
func (r *Record) Text() Text { return Text(r.AppendText(nil)) }

// AppendText appends r.Text() to dst.
func (r *Record) AppendText(dst []byte) []byte {
	opener := func(kind Kind, value string) byte {
		if value == r.Title {
			kind |= InTitle
		}
		return byte(kind)
	}
	for _, value := range r.Search {
		if value != "" {
			dst = fold.Append(append(dst, opener(SearchValue, value)), value)
		}
	}
	var buf [64]byte
	bare := buf[:0]
	for _, value := range r.Codes {
		start, bareStart := len(dst), len(bare)
		dst = fold.Append(append(dst, opener(CodeValue, value)), value)
		bare = fold.AppendCode(append(bare, opener(BareCode, value)), dst[start+1:])
		if bytes.Equal(dst[start+1:], bare[bareStart+1:]) {
			dst = dst[:start]
		}
	}
	return append(dst, bare...)
}

// Values yields each folded value with its kind.
func (t Text) Values() iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		for start, end := 0, 1; start < len(t); start, end = end, end+1 {
			for end < len(t) && !opensValue(t[end]) {
				end++
			}
			if !yield(Kind(t[start]), string(t[start+1:end])) {
				return
			}
		}
	}
}

// WithoutApostrophes returns the text that close matches see.
func (t Text) WithoutApostrophes() Text { return Text(dropApostrophes(string(t))) }

// bareCodes returns the end of t, which holds the codes without their punctuation.
func (t Text) bareCodes() Text {
	start := len(t)
	for _, kind := range [...]Kind{BareCode, BareCode | InTitle} {
		if at := strings.IndexByte(string(t[:start]), byte(kind)); at >= 0 {
			start = at
		}
	}
	return t[start:]
}

// WholeWords yields the words against which a typo counts: those of the search
// values that are all letters. The text should be WithoutApostrophes.
func (t Text) WholeWords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for kind, value := range t.Values() {
			if !kind.Is(SearchValue) {
				return
			}
			for word := range strings.FieldsFuncSeq(value, partsWords) {
				if allLetters(word) && !yield(word) {
					return
				}
			}
		}
	}
}

func partsWords(r rune) bool { return !fold.InWord(r) }
