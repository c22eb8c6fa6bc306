package backendtest

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dowser-search/dowser/internal/fold"
)

// This file says how a query is read for close matches, and holding.go what it means to hold a word.

// A word is a part of a query. A close match passes one of its tests, in its values or else in its long text.
type word struct {
	text  string
	tests []test
}

const (
	separator  = `["` + "`" + `<>,;|*•¿¡\p{Ps}\p{Pe}\p{Pi}\p{Pf}、。،؛؟।]`
	jointSigns = "-'゠・·‧"
	jointSign  = `[` + jointSigns + `]`
)

var (
	separators    = regexp.MustCompile(separator)
	commaInNumber = regexp.MustCompile(`(\d),(\d)`)
	outerSigns    = regexp.MustCompile(`^` + jointSign + `+|(` + separator + `|` + jointSign + `|[.:!?/])+$`)
	opening       = regexp.MustCompile(`^` + separator + `+`)
	jointOrSpace  = regexp.MustCompile(jointSign + `| `)
	scheme        = regexp.MustCompile(`^(mailto|tel|sms|callto):`)
	link          = regexp.MustCompile(`^([a-z]+://|www\.|[^/?#@%]+\.[\pL\pM]{2,}[/?#])`)
	linkExtras    = regexp.MustCompile(`^([a-z]+://)?(www\.)?|/$`)
	initials      = regexp.MustCompile(`^(\pL\.)+\pL?$`)
	numberSign    = regexp.MustCompile(`^#\d+$`)
	looseSign     = regexp.MustCompile(`(^|\s)(№|#\s)\s*(\pN)`)
	runOnInitials = regexp.MustCompile(`^((?:\pL\.)+)-?([\pL\pM]*\.?)$`)
	linkParts     = regexp.MustCompile(`^([^/?#:]*)[^/?#]*(?:[^?#]*/@?([^/?#]+))?`)
	address       = regexp.MustCompile(`^[^@]+@.*\.`)
	beforeNumber  = regexp.MustCompile(`^(` + separator + `|')+`)
	number        = regexp.MustCompile(`^[-+()./ \d]+$`)
	digitGroups   = regexp.MustCompile(`\d+`)
	longVowel     = regexp.MustCompile(`\b(0\d{1,4})ー(\d{1,4})ー`)
	aroundNumber  = regexp.MustCompile(`^(\D*?)((?:[+(][+( ]*)?\d(?:[-+()./ \d]*\d)?)([,;( ]*(?:x|extn?|extension|durchwahl|poste|ramal|доб|内線|,,)[.:= ]*\d{1,6}\b[#)]?)?(.*)$`)
	phoneLabel    = regexp.MustCompile(`^(tel|(tele)?phone|mob(ile?)?|cell|fax|direct|office|work|home|whatsapp|telefon[oe]?|movil|celular|handy|portable|тел(ефон)?|моб|電話|电话|携帯|手机|전화|\p{So}+)$`)
	codePrefix    = regexp.MustCompile(`[-a-z]$`)
	apartAfter    = regexp.MustCompile(`^[,;)]*( |$)`)
	umlaut        = regexp.MustCompile(`(?i)[aou]\x{308}|a\x{30a}|[äöüåø]`)
)

// readQuery returns the words of a query, or none if it can have no close match.
func readQuery(typed string) []word {
	query := fold.Text(typed)
	if addresses := addressesIn(query); addresses != nil {
		return []word{{addresses[0], mapped(addresses, atWordStart)}}
	}
	typed = looseSign.ReplaceAllString(typed, "$1#$3")
	withDashes := func(text string) string { return longVowel.ReplaceAllString(text, "$1-$2-") }
	query = withDashes(fold.Text(typed))
	pieces, spelt, digits := piecesAroundPhone(query), piecesAroundPhone(withDashes(spellOut(typed))), numberIn(query)
	if groupsBelongTogether(digits) {
		pieces = []string{digits}
	}
	allInitials := lettersAndDigits(strings.Join(slices.DeleteFunc(slices.Clone(pieces), func(p string) bool { return !initials.MatchString(p) }), ""))
	var words []word
	seen := map[string]bool{}
	for i, piece := range pieces {
		if initials.MatchString(piece) {
			for _, letter := range lettersAndDigits(piece) {
				words = append(words, word{string(letter), []test{atWordStart(string(letter)), atWordStart(allInitials)}})
			}
			continue
		}
		w, wrapped := readPiece(piece)
		var other word
		if len(spelt) == len(pieces) && spelt[i] != piece {
			other, _ = readPiece(spelt[i])
			text := jointOrSpace.ReplaceAllString(other.text, "")
			w.tests = append(w.tests, part{text: text, startsWord: wrapped || length(text) < 5}.test())
		}
		if i == len(pieces)-1 && !wrapped {
			w.tests = append(w.tests, stillComposing(part{text: jointOrSpace.ReplaceAllString(piece, "")})...)
		}
		if len(pieces) > 1 {
			w.tests = append(w.tests, asPhone(digits)...)
		}
		// A word that is repeated counts once.
		if key := fmt.Sprint(w.text, wrapped, other.text, len(w.tests)); !seen[key] {
			seen[key], words = true, append(words, w)
		}
	}
	if slices.ContainsFunc(words, func(w word) bool { return length(w.text) >= 2 }) {
		return words
	}
	return readLoneCharacters(pieces, allInitials)
}

func readLoneCharacters(pieces []string, allInitials string) []word {
	switch together := strings.ReplaceAll(strings.Join(pieces, ""), ".", ""); {
	case len(pieces) == 1 && numberSign.MatchString(together):
		return []word{{together[1:], []test{wholeValue(together[1:])}}}
	case length(together) >= 2 && unspaced([]rune(together)[0]):
		return []word{{together, append(stillComposing(part{text: together}), atWordStart(together))}}
	case length(together) >= 2 && together == allInitials:
		return []word{{together, []test{atWordStart(together)}}}
	}
	return nil
}

// readPiece also reports whether the piece was a link, a handle or a number after its sign.
func readPiece(piece string) (_ word, wrapped bool) {
	text := piece
	switch {
	case link.MatchString(piece):
		text, wrapped = linkExtras.ReplaceAllString(piece, ""), true
	case numberSign.MatchString(piece):
		return word{piece[1:], []test{wholeWord(piece[1:]), part{text: piece}.test(), atWordStart("no" + piece[1:])}}, true
	case len(piece) > 1 && strings.ContainsAny(piece[:1], "@#"):
		text, wrapped = piece[1:], true
	}
	w := word{text: noApostrophes(text)}
	if wrapped && strings.Contains(text, ".") {
		w.tests = []test{atWordStart(text)}
		for at, r := range text {
			if at > 0 && strings.ContainsRune("/?#", r) && len(w.tests) <= 6 {
				w.tests = append(w.tests, wholeValue(text[:at]))
			}
		}
		parts := linkParts.FindStringSubmatch(text)
		for labels := strings.Split(parts[1], "."); len(labels) >= 2; labels = labels[1:] {
			if len(labels) <= 3 {
				w.tests = append(w.tests, wholeValue(strings.Join(labels, ".")))
			}
		}
		if name := parts[2]; name != "" {
			w.tests = append(w.tests, wholeValue(name), wholeValue("@"+name))
		}
		return w, true
	}
	w.tests = append(asPhone(text), part{text: jointOrSpace.ReplaceAllString(text, ""), startsWord: wrapped}.test())
	if jointOrSpace.MatchString(w.text) {
		w.tests = append(w.tests, part{text: w.text, startsWord: wrapped}.test(), inLongText(jointOrSpace.ReplaceAllString(w.text, " ")))
	}
	if country, _ := splitPhone(text); !wrapped && (country == "" || asPhone(text) == nil) {
		w.tests = append(w.tests, inCode(codeOf(text)))
	}
	return w, wrapped
}

func piecesOf(query string) (pieces []string) {
	for field := range strings.FieldsSeq(query) {
		if whole := outerSigns.ReplaceAllString(opening.ReplaceAllString(field, ""), ""); link.MatchString(whole) {
			pieces = append(pieces, whole)
			continue
		}
		// A capital, which folded text lacks, keeps the place of each comma within a number.
		for commaInNumber.MatchString(field) {
			field = commaInNumber.ReplaceAllString(field, "${1}C$2")
		}
		for _, piece := range separators.Split(field, -1) {
			if parts := runOnInitials.FindStringSubmatch(piece); parts != nil && !initials.MatchString(piece) {
				pieces, piece = append(pieces, parts[1]), parts[2]
			}
			if piece = strings.ReplaceAll(piece, "C", ","); !initials.MatchString(piece) {
				piece = outerSigns.ReplaceAllString(scheme.ReplaceAllString(piece, ""), "")
			}
			if piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

func groupsBelongTogether(number string) bool {
	groups := digitGroups.FindAllString(number, -1)
	return strings.HasPrefix(number, "+") || len(strings.Join(groups, "")) >= 7 && (number[0] == '0' || len(groups) >= 3)
}

// piecesAroundPhone keeps a phone number whole, and drops its labels and extension.
func piecesAroundPhone(query string) []string {
	parts := aroundNumber.FindStringSubmatch(query)
	if parts == nil || parts[2] == query || codePrefix.MatchString(parts[1]) || len(lettersAndDigits(parts[2])) < 7 {
		return piecesOf(query)
	}
	before, digits, extension, after := parts[1], parts[2], parts[3], parts[4]
	labelled := strings.HasSuffix(strings.TrimSpace(before), ":")
	if labelled || digits[0] == '+' && length(strings.TrimSpace(before)) == 1 {
		before = ""
	}
	pieces := []string{digits}
	for _, piece := range piecesOf(before + " " + after) {
		if phoneLabel.MatchString(piece) {
			labelled = true
		} else {
			pieces = append(pieces, piece)
		}
	}
	together := groupsBelongTogether(digits)
	apart := (before == "" || strings.HasSuffix(before, " ")) && apartAfter.MatchString(after)
	if len(pieces) == 1 && (labelled || extension != "" && (together || extension[0] != 'x')) || together && apart && strings.ContainsAny(digits[:1], "+(0") {
		return pieces
	}
	return piecesOf(query)
}

// addressesIn returns the addresses that a mail client marked, or those of a list that holds nothing else.
func addressesIn(query string) (addresses []string) {
	pieces := piecesOf(query)
	for _, piece := range pieces {
		piece = strings.Split(piece, "?")[0]
		if unescaped, err := url.PathUnescape(piece); err == nil && unescaped == strings.ToValidUTF8(unescaped, "") {
			piece = unescaped
		}
		if address.MatchString(piece) {
			addresses = append(addresses, piece)
		}
	}
	if strings.ContainsAny(query, "<([|") || strings.Contains(query, "mailto:") || strings.Contains(query, ": ") || len(addresses) == len(pieces) && len(pieces) > 1 {
		return addresses
	}
	return nil
}

// numberIn returns the query without its extras, if that is written as a phone number may be.
func numberIn(query string) string {
	query = beforeNumber.ReplaceAllString(query, "")
	if scheme.MatchString(query) {
		query = strings.TrimLeft(strings.Split(scheme.ReplaceAllString(query, ""), ";")[0], "/ ")
	}
	if query = outerSigns.ReplaceAllString(query, ""); number.MatchString(query) && digitGroups.MatchString(query) {
		return query
	}
	return ""
}

// spellOut folds text, with ae, oe, ue and aa for its umlauts.
func spellOut(text string) string {
	return fold.Text(umlaut.ReplaceAllStringFunc(text, func(letter string) string {
		return map[string]string{"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"}[norm.NFC.String(strings.ToLower(letter))]
	}))
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
