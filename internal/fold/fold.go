// Package fold normalizes text for comparison, so that what is the same to a reader, such as
// "Renée" and "RENEE", is equal.
//
// Folding has four steps, which the omnibox and live_sql repeat with tables that they get from here:
//
//  1. Decompose the text (NFKD), after replacing each LoneAcute with an apostrophe.
//  2. Make the Replacements, which hold whatever a character's neighbours are.
//  3. Drop the LetterMarks, except where one makes one of the MarkedLetters.
//  4. Compose the text (NFC), and tidy its white space.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fingerprint stands for all that this package does to text, so whatever stores folded text should store it too.
// It is a hash that TestFingerprint works out, and so changes with any change to folding.
const Fingerprint = "32b53b7c"

// Text returns s folded, with no white space at its ends. The result is valid UTF-8, and folds to itself.
func Text(s string) string { return full.text(s) }

// Append appends Text(s) to dst.
func Append(dst []byte, s string) []byte { return full.append(dst, s) }

// KeepAccents is Text without the steps that change a word's spelling: é, ß, أ and the two kana stay.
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
func InCode(r rune) bool { return InWord(r) && (r < utf8.RuneSelf || !marks.has(r)) }

// asciiLowerBit is the one bit in which a small ASCII letter differs from its capital.
const asciiLowerBit = 0x20

// InWord reports whether r is part of a word. Marks are, since many scripts write vowels with them.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		lower := r | asciiLowerBit
		return 'a' <= lower && lower <= 'z' || '0' <= r && r <= '9'
	}
	return wordCharacters.has(r)
}

var wordCharacters, marks = newClass(unicode.Letter, unicode.Digit, unicode.Mark), newClass(unicode.Mark)

var (
	full     = normalizer{transform: foldFully}
	accented = normalizer{transform: foldKeepingAccents}
)

// LoneAcute is an accent that people type for an apostrophe. Decomposing would turn it into a space and a mark.
const LoneAcute = "´"

func decompose(s string) string { return norm.NFKD.String(strings.ReplaceAll(s, LoneAcute, "'")) }

func foldFully(s string) string {
	plain := make([]byte, 0, len(s))
	for _, r := range decompose(s) {
		plain = appendPlain(plain, r)
	}
	// Marks that a dropped character kept apart are now neighbours, and must be put in order again.
	return norm.NFC.String(dropAccents(norm.NFD.String(string(plain))))
}

// dropAccents drops the LetterMarks that make no letter of their own.
func dropAccents(decomposed string) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		pair := [2]rune{previous, r}
		previous = r
		if isLetterMark(r) && !markedLetters[pair] {
			return dropped
		}
		return r
	}, decomposed)
}

func foldKeepingAccents(s string) string {
	return norm.NFC.String(strings.Map(plainShape, decompose(s)))
}
