// Package fold gives text the one spelling under which it is compared.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Text folds compatibility forms, case, the accents of Latin and Greek
// letters, typographic apostrophes and dashes, and runs of white space, and
// trims the ends. The result is valid UTF-8.
func Text(s string) string { return full.text(s) }

// Append appends Text(s) to dst.
func Append(dst []byte, s string) []byte { return full.append(dst, s) }

// KeepAccents is Text without the steps that change a word's spelling: é and ß stay.
func KeepAccents(s string) string { return accented.text(s) }

// MayHaveAccents is false where valid text is all ASCII, so that KeepAccents and Text agree on it.
func MayHaveAccents(s string) bool { return utf8.RuneCountInString(s) != len(s) }

// AppendCode appends the letters and digits of folded text to dst.
func AppendCode(dst, folded []byte) []byte {
	for _, r := range string(folded) {
		if InCode(r) {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// InCode reports whether r is a letter or a digit, which AppendCode keeps.
func InCode(r rune) bool { return InWord(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) }

// InWord reports whether r is part of a word. Marks are, since many scripts write vowels with them.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

var (
	full     = folder{spell: plainSpelling}
	accented = folder{spell: typedSpelling}
	caseFold = cases.Fold()
)

// respelt holds the letters that have no decomposition to take an accent from.
var respelt = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ı': "i", 'æ': "ae", 'œ': "oe",
}

func plainSpelling(s string) string {
	// Folding case can make a compatibility form and the reverse, so decompose on both sides of it.
	s = norm.NFKD.String(caseFold.String(norm.NFKD.String(plainAcute(s))))
	var out strings.Builder
	var base rune
	for _, r := range s {
		if !unicode.Is(unicode.Mn, r) {
			base = r
		} else if unicode.In(base, unicode.Latin, unicode.Greek) || base == 'е' && r == '\u0308' {
			continue
		}
		if plain, ok := respelt[r]; ok {
			out.WriteString(plain)
		} else {
			// Cherokee's case folding swaps the two cases instead of choosing one.
			out.WriteRune(plainPunctuation(unicode.ToLower(r)))
		}
	}
	return norm.NFC.String(out.String())
}

func typedSpelling(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r == 'ς' {
			return 'σ'
		}
		return plainPunctuation(unicode.ToLower(r))
	}, norm.NFKD.String(plainAcute(s))))
}

// plainAcute reads a lone acute as the apostrophe that it is typed for.
// Normalization would make it a space and an accent.
func plainAcute(s string) string { return strings.ReplaceAll(s, "´", "'") }

func plainPunctuation(r rune) rune {
	switch r {
	case '‘', '’', '‛', 'ʻ', 'ʼ', '′':
		return '\''
	case '‐', '‒', '–', '—', '―', '−':
		return '-'
	}
	return r
}
