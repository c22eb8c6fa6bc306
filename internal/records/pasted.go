package records

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/phone"
)

// This file finds what was meant among the extras that get pasted or typed with it. All its text is folded.

// appendPieces appends the parts of text that lie between spaces, quotes, brackets, commas, bars, stars and bullets,
// without the punctuation at their ends. A link stays whole, and initials keep their full stops.
func appendPieces(dst []string, text string) []string {
	for field := range strings.SplitSeq(text, " ") {
		if field != "" && allLetters(field) { // Most are, and need none of the rest.
			dst = append(dst, field)
			continue
		}
		if link := trimEnds(strings.TrimFunc(field, isSeparator)); isLink(link) {
			dst = append(dst, link)
			continue
		}
		for field != "" {
			var piece string
			piece, field = cutPiece(field)
			if initials, rest, found := cutInitials(piece); found {
				dst, piece = append(dst, initials), rest
			}
			if !isInitials(piece) {
				piece = trimEnds(cutScheme(piece))
			}
			if piece != "" {
				dst = append(dst, piece)
			}
		}
	}
	return dst
}

// cutPiece cuts a field around its first separator. A comma between digits is part of a number.
func cutPiece(field string) (piece, rest string) {
	for at, r := range field {
		inNumber := r == ',' && at > 0 && at+1 < len(field) && isDigit(rune(field[at-1])) && isDigit(rune(field[at+1]))
		if isSeparator(r) && !inNumber {
			return field[:at], field[at+utf8.RuneLen(r):]
		}
	}
	return field, ""
}

func isSeparator(r rune) bool {
	if r < utf8.RuneSelf {
		return !isPlainLetter(byte(r)) && strings.IndexByte("\"`()[]{}<>,;|*", byte(r)) >= 0
	}
	return r == '¿' || r == '¡' || r == '•' || !unicode.IsLetter(r) && unicode.In(r, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Terminal_Punctuation)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func trimEnds(piece string) string {
	return strings.TrimRightFunc(strings.TrimLeftFunc(piece, isJointSign), func(r rune) bool {
		return r == '.' || r == ':' || r == '!' || r == '?' || r == '/' || isJointSign(r) || isSeparator(r)
	})
}

// cutScheme drops a scheme that no slashes follow.
func cutScheme(piece string) string {
	if scheme, rest, found := strings.Cut(piece, ":"); found && slices.Contains([]string{"mailto", "tel", "sms", "callto"}, scheme) {
		return rest
	}
	return piece
}

// foldedNumeroSign is what folding makes of "№".
const foldedNumeroSign = "no"

var otherNumberSign = regexp.MustCompile(`(?:^|\s)(?:№\s*|#\s+)(\pN)`)

// withPlainNumberSigns puts "#7" for each "№7" or "# 7" of text that has not been folded yet.
func withPlainNumberSigns(typed string) string {
	if !strings.Contains(typed, "#") && !strings.Contains(typed, "№") {
		return typed
	}
	return otherNumberSign.ReplaceAllString(typed, " #$1")
}

var longVowelInNumber = regexp.MustCompile(`\b(0\d{1,4})ー(\d{1,4})ー`)

// withPlainDashes puts a hyphen for each long-vowel mark in a phone number. A Japanese keyboard has both on one key.
func withPlainDashes(text string) string {
	if !strings.Contains(text, "ー") {
		return text
	}
	return longVowelInNumber.ReplaceAllString(text, "$1-$2-")
}

// unwrap returns what a piece stands for, and where a record must have that.
func unwrap(piece string) (string, Place) {
	switch {
	case isLink(piece):
		return BareLink(piece), WordStart
	case len(piece) < 2 || piece[0] != '#' && piece[0] != '@':
		return piece, Anywhere
	case piece[0] == '#' && strings.TrimFunc(piece[1:], isDigit) == "":
		return piece[1:], WholeWord
	}
	return piece[1:], WordStart
}

// isInitials reports whether a piece is single letters with full stops, such as "m." or "j.r.r".
func isInitials(piece string) bool {
	if !strings.Contains(piece, ".") {
		return false
	}
	for letter := range strings.SplitSeq(strings.TrimSuffix(piece, "."), ".") {
		if r, size := utf8.DecodeRuneInString(letter); size != len(letter) || !unicode.IsLetter(r) {
			return false
		}
	}
	return true
}

// cutInitials cuts a piece in which initials run into a name, as in "j.r.tolkien", or into another initial, as in "j.-p.".
func cutInitials(piece string) (initials, rest string, found bool) {
	end := strings.LastIndexByte(strings.TrimSuffix(piece, "."), '.') + 1
	if end == 0 || isInitials(piece) || !isInitials(piece[:end]) {
		return "", piece, false
	}
	rest = strings.TrimPrefix(piece[end:], "-")
	return piece[:end], rest, allLetters(strings.TrimSuffix(rest, "."))
}

// initialsIn returns the letters of the pieces that are initials.
func initialsIn(pieces []string) string {
	var letters strings.Builder
	for _, piece := range pieces {
		if isInitials(piece) {
			letters.WriteString(strings.ReplaceAll(piece, ".", ""))
		}
	}
	return letters.String()
}

// pastedAddresses returns the mail addresses in text, if it is a list of them or came from a mail client
// or a signature. The labels and names beside them are left out, since a record may have another name.
func pastedAddresses(text string) (addresses []string) {
	if !strings.Contains(text, "@") && !strings.Contains(text, "%40") {
		return nil
	}
	var buf [8]string
	pieces := appendPieces(buf[:0], text)
	marked := strings.ContainsAny(text, "<([|") || strings.Contains(text, "mailto:") || strings.Contains(text, ": ")
	if !marked && len(pieces) < 2 {
		return nil
	}
	for _, piece := range pieces {
		piece, _, _ = strings.Cut(piece, "?")
		if unescaped, err := url.PathUnescape(piece); err == nil && utf8.ValidString(unescaped) {
			piece = unescaped
		}
		if user, host, _ := strings.Cut(piece, "@"); user != "" && strings.Contains(host, ".") {
			addresses = append(addresses, piece)
		} else if !marked {
			return nil
		}
	}
	return addresses
}

// pastedNumber returns text without its extras if that leaves only digits and a phone number's punctuation.
func pastedNumber(text string) string {
	if !strings.ContainsFunc(text, isDigit) {
		return ""
	}
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || isSeparator(r) })
	if link := cutScheme(text); link != text {
		text, _, _ = strings.Cut(strings.TrimLeft(link, "/ "), ";")
	}
	text = trimEnds(text)
	if _, rest := phone.Parse(text); rest != "" {
		return ""
	}
	return text
}

// isOneNumber reports whether the groups of a pastedNumber belong together, as a phone number's do.
// To find them in any order would let a mistyped number, or another country's, find somebody.
func isOneNumber(number string) bool {
	if number == "" || number[0] == '+' {
		return number != ""
	}
	groups := strings.FieldsFunc(number, func(r rune) bool { return !isDigit(r) })
	return len(strings.Join(groups, "")) >= phone.FewestDigits && (number[0] == '0' || len(groups) >= 3)
}
