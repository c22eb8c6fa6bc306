package records

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
)

// Text is all that a record can match on apart from its long text, in one string. Each folded value
// follows a byte that tells its kind and that UTF-8 never uses, so no match runs from one value into the next:
//
//	‹search, title›renee kuhn‹search›renee@fern.example‹code›+1 555-0147‹bare code›15550147
type Text string

// Kind is the byte that opens a value in a Text. Values come in this order.
type Kind byte

// The kinds. Plain and bare codes are mixed with each other.
const (
	SearchValue Kind = 0xFE - 2*iota
	// CodeValue is a code that has punctuation.
	CodeValue
	// PlainCode is a code that has only letters and digits.
	PlainCode
	// BareCode is the letters and digits of a CodeValue.
	BareCode
	// speltValue is a search value with its umlauts spelt out, which only close matches see.
	speltValue

	// InTitle is added to the kind of a value that is the record's title.
	InTitle Kind = 1
)

// Is reports whether k is this kind, in the title or not.
func (k Kind) Is(kind Kind) bool { return k&^InTitle == kind }

// IsBare reports whether values of this kind are codes of only letters and digits.
func (k Kind) IsBare() bool { return k.Is(PlainCode) || k.Is(BareCode) }

func (k Kind) isCode() bool { return k.Is(CodeValue) || k.IsBare() }

func opensValue(b byte) bool { return b >= byte(speltValue) }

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
			dst, bare[bareStart] = dst[:start], opener(PlainCode, value)
		}
	}
	dst = append(dst, bare...)
	for _, value := range r.Search {
		if spelt := speltOut(value); spelt != "" {
			dst = append(append(dst, byte(speltValue)), spelt...)
		}
	}
	return dst
}

// Values yields each folded value with its kind.
func (t Text) Values() iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		for kind, value := range t.All {
			if kind == speltValue || !yield(kind, value) {
				return
			}
		}
	}
}

// Variants yields the other forms in which a close match may find the search values: with their
// umlauts spelt out, and without their joints. An index needs them beside the values.
func (t Text) Variants() iter.Seq[string] {
	return func(yield func(string) bool) {
		for kind, value := range t.All {
			if kind == speltValue && !yield(value) {
				return
			}
			if kind.isCode() {
				continue
			}
			if variant := joined(value); variant != value && !yield(variant) {
				return
			}
		}
	}
}

// All is Values, followed by the search values whose umlauts are spelt out.
func (t Text) All(yield func(Kind, string) bool) {
	for start, end := 0, 1; start < len(t); start, end = end, end+1 {
		for end < len(t) && !opensValue(t[end]) {
			end++
		}
		if !yield(Kind(t[start]), string(t[start+1:end])) {
			return
		}
	}
}

// kindAt returns the kind of the value at an offset. Text without any opener counts as a search value.
func (t Text) kindAt(at int) Kind {
	for ; at >= 0; at-- {
		if opensValue(t[at]) {
			return Kind(t[at])
		}
	}
	return SearchValue
}

// bareCodes returns the part of t that holds the plain and bare codes.
func (t Text) bareCodes() Text {
	if end := strings.IndexByte(string(t), byte(speltValue)); end >= 0 {
		t = t[:end]
	}
	start := len(t)
	for at := len(t) - 1; at >= 0; at-- {
		if !opensValue(t[at]) {
			continue
		}
		if !Kind(t[at]).IsBare() {
			break
		}
		start = at
	}
	return t[start:]
}

// WholeWords yields the words against which a typo counts: those of the search
// values that are all letters, once their apostrophes are dropped.
func (t Text) WholeWords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for kind, value := range t.Values() {
			if !kind.Is(SearchValue) || !yieldWordsOfLetters(dropApostrophes(value), yield) {
				return
			}
		}
	}
}

func yieldWordsOfLetters(text string, yield func(string) bool) bool {
	start, hasDigit := 0, false
	for at, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
		case fold.InWord(r):
			hasDigit = hasDigit || isDigit(r)
		case start < at && !hasDigit && !yield(text[start:at]):
			return false
		default:
			start, hasDigit = at+utf8.RuneLen(r), false
		}
	}
	return start == len(text) || hasDigit || yield(text[start:])
}
