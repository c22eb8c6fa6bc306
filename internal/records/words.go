package records

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/phone"
)

// Word is a part of a query that a close match must hold, in any one of its spellings.
type Word struct {
	// Text is the word folded, without its apostrophes and whatever was pasted around it.
	Text string
	// Typo is set where the word may be mistyped: it is four or more letters and nothing else.
	Typo      bool
	Spellings []Spelling
}

// These numbers are judgements.
const (
	// A shorter word whose umlauts are spelt out must start a word, or "mül" would find Samuel.
	shortestSpeltPart = 5
	// fewestPhoneDigits is how much of a national number must have been typed.
	fewestPhoneDigits = 4
)

// A wordReader turns a query into words. Each word has about a dozen spellings at most, so their
// number grows no faster than the query.
type wordReader struct {
	words []Word
	// spellings holds those of all the words, end to end. The current word's begin at start.
	spellings []Spelling
	start     int
}

// readWords returns the words that close matches look for.
func (q *Query) readWords() []Word {
	r := wordReader{words: q.fewWords[:0], spellings: q.fewSpellings[:0]}
	if addresses := pastedAddresses(q.Text); len(addresses) > 0 {
		for _, address := range addresses {
			r.spell(address, WordStart)
		}
		r.endWord(addresses[0])
		return r.words
	}
	var buf [8]string
	typed, text := withPlainNumberSigns(q.Typed), q.Text
	if typed != q.Typed {
		text = fold.Text(typed)
	}
	text = withPlainDashes(text)
	pieces, number := appendPiecesAroundPhone(buf[:0], text), pastedNumber(text)
	if isOneNumber(number) {
		pieces = append(pieces[:0], number)
	}
	r.readPieces(typed, pieces, number)
	if !slices.ContainsFunc(r.words, func(w Word) bool { return longEnough(w.Text) }) {
		return r.readLoneCharacters(pieces)
	}
	if len(pieces) == 1 {
		r.words[0].dropSpellingsOfHits(q)
	}
	return r.words
}

// readPieces reads each piece as a word. If the pieces are the groups of a number, its digits together may stand for each.
func (r *wordReader) readPieces(typed string, pieces []string, number string) {
	var spelt []string
	if text := speltOut(typed); text != "" {
		spelt = appendPiecesAroundPhone(nil, withPlainDashes(text))
	}
	for i, piece := range pieces {
		if isInitials(piece) {
			r.readInitials(piece, initialsIn(pieces))
			continue
		}
		text, place := unwrap(piece)
		r.spellWord(text, place)
		if len(spelt) == len(pieces) && spelt[i] != piece {
			r.spellUmlauts(unwrap(spelt[i]))
		}
		if i == len(pieces)-1 && place == Anywhere {
			r.spellings = appendComposing(r.spellings, runTogether(text))
		}
		if len(pieces) > 1 {
			r.spellPhone(number)
		}
		r.endWord(text)
	}
}

func (r *wordReader) spellWord(text string, place Place) {
	switch {
	case place == WholeWord:
		r.spell(text, WholeWord)
		r.spell("#"+text, Anywhere)
		r.spell(foldedNumeroSign+text, WordStart)
		return
	case place == WordStart && strings.Contains(text, "."):
		r.spell(text, WordStart)
		for _, part := range slices.Concat(pagesAbove(text), sitesAbove(text), namesInPath(text)) {
			r.spell(part, Whole)
		}
		return
	}
	together := runTogether(text)
	r.spell(together, place)
	if apart := dropApostrophes(text); apart != together {
		r.spell(apart, place)
		r.spell(spacedOut(apart), InLongText)
	}
	// The digits of an international number could be the end of another country's.
	if international := r.spellPhone(text); place == Anywhere && !international {
		if code := codeOf(text); code != together {
			r.spell(code, InCode)
		}
	}
}

func (r *wordReader) spellUmlauts(spelt string, place Place) {
	spelt = runTogether(spelt)
	if utf8.RuneCountInString(spelt) < shortestSpeltPart {
		place = WordStart
	}
	r.spell(spelt, place)
}

// spellPhone adds the ways in which text may be a phone number, and reports whether it is an international one.
func (r *wordReader) spellPhone(text string) (international bool) {
	if len(text) <= fewestPhoneDigits || isPlainLetter(text[0]) {
		return false
	}
	number, rest := phone.Parse(text)
	add := func(dialed, digits string) bool {
		if rest != "" || len(digits) < fewestPhoneDigits {
			return false
		}
		r.spellings = append(r.spellings, Spelling{Text: digits, Place: Phone, Dialed: dialed})
		return true
	}
	if number.Country != "" {
		return add("+"+number.Country, number.Digits)
	}
	for _, trunk := range phone.TrunkPrefixes {
		if digits, found := strings.CutPrefix(number.Digits, trunk); found {
			add(trunk, digits)
		}
	}
	return false
}

// readInitials reads each letter as the start of a word. All of the query's initials together may stand for each.
func (r *wordReader) readInitials(piece, all string) {
	for letter := range strings.SplitSeq(strings.TrimSuffix(piece, "."), ".") {
		r.spell(letter, WordStart)
		if longEnough(all) {
			r.spell(all, WordStart)
		}
		r.endWord(letter)
	}
}

// readLoneCharacters reads a query that has no word of two characters. Most of those would match nearly every record.
func (r *wordReader) readLoneCharacters(pieces []string) []Word {
	r.words = r.words[:0]
	together := strings.ReplaceAll(strings.Join(pieces, ""), ".", "")
	switch text, place := unwrap(together); {
	case len(pieces) == 1 && place == WholeWord:
		r.spell(text, Whole)
		r.endWord(text)
	case longEnough(together) && startsUnspaced(together):
		r.spell(together, WordStart)
		r.spellings = appendComposing(r.spellings, together)
		r.endWord(together)
	case longEnough(together) && together == initialsIn(pieces):
		r.spell(together, WordStart)
		r.endWord(together)
	}
	return r.words
}

func (r *wordReader) spell(text string, place Place) {
	if text != "" {
		r.spellings = append(r.spellings, Spelling{Text: text, Place: place})
	}
}

// endWord makes a word of the spellings since the last one, unless the query has that word already.
func (r *wordReader) endWord(text string) {
	spellings := slices.Clip(r.spellings[r.start:])
	r.start = len(r.spellings)
	if len(spellings) > 0 && !slices.ContainsFunc(r.words, func(w Word) bool { return slices.Equal(w.Spellings, spellings) }) {
		text = dropApostrophes(text)
		r.words = append(r.words, Word{Text: text, Typo: allLetters(text) && utf8.RuneCountInString(text) >= minTypoWord, Spellings: spellings})
	}
}

// dropSpellingsOfHits spares the query's only word the lookups that can find nothing but hits.
func (w *Word) dropSpellingsOfHits(q *Query) {
	others := slices.DeleteFunc(w.Spellings[1:], func(s Spelling) bool {
		return s == Spelling{Text: q.Code, Place: InCode} || s == Spelling{Text: q.Text} && !hasSpeltUmlaut(q.Text)
	})
	w.Spellings = w.Spellings[:1+len(others)]
}
