// Package fold normalizes text for comparison, so that "Renée" and "RENEE" are equal.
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

// MayHaveAccents reports whether s has a character outside ASCII. If not, KeepAccents and Text
// agree on it.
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

// asciiLowerBit is the one bit in which a small ASCII letter differs from its capital.
const asciiLowerBit = 0x20

// InWord reports whether r is part of a word. Marks are, since many scripts write vowels with them.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		lower := r | asciiLowerBit
		return 'a' <= lower && lower <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

var (
	full     = normalizer{transform: foldFully}
	accented = normalizer{transform: foldKeepingAccents}
	caseFold = cases.Fold()
)

// baseLetters replaces the letters that Unicode does not decompose into a base letter and an
// accent.
var baseLetters = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ı': "i", 'æ': "ae", 'œ': "oe",
}

func foldFully(s string) string {
	// Case folding can produce characters that decompose, and decomposing can produce capitals, so
	// the text is decomposed both before and after.
	s = norm.NFKD.String(caseFold.String(norm.NFKD.String(acuteToApostrophe(s))))
	var out strings.Builder
	var base rune
	for _, r := range s {
		if !unicode.Is(unicode.Mn, r) {
			base = r
		} else if unicode.In(base, unicode.Latin, unicode.Greek) || base == 'е' && r == '\u0308' {
			continue // drops an accent, or the dots of the Russian ё, which writers often leave out
		}
		if plain, ok := baseLetters[r]; ok {
			out.WriteString(plain)
		} else {
			// Cherokee's case folding swaps the two cases instead of choosing one.
			out.WriteRune(asciiPunctuation(unicode.ToLower(r)))
		}
	}
	return norm.NFC.String(out.String())
}

func foldKeepingAccents(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r == 'ς' {
			return 'σ'
		}
		return asciiPunctuation(unicode.ToLower(r))
	}, norm.NFKD.String(acuteToApostrophe(s))))
}

// acuteToApostrophe replaces a lone acute accent, which people type for an apostrophe.
// Normalization would turn it into a space and a combining accent.
func acuteToApostrophe(s string) string { return strings.ReplaceAll(s, "´", "'") }

func asciiPunctuation(r rune) rune {
	switch r {
	case '‘', '’', '‛', 'ʻ', 'ʼ', '′':
		return '\''
	case '‐', '‒', '–', '—', '―', '−':
		return '-'
	}
	return r
}
