package memory

import (
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// findClose fills the places that the hits have left with close matches. These are the rows that
// contain all words of the query, in any order and spelling, or, if nothing else matched at all,
// the rows that would if one typo were corrected.
func (s *searcher) findClose() error {
	s.top.reset(records.Cap - len(s.Hits))
	for i := range s.views {
		s.findWords(&s.views[i])
	}
	byWords := len(s.Hits)+len(s.top.entries) > 0
	for i := 0; i < len(s.views) && !byWords; i++ {
		s.findTypos(&s.views[i])
	}
	for i := range s.top.entries {
		e := &s.top.entries[i]
		var card records.Card
		if err := s.verify(e.layer, e.layer.card(e.row, &card)); err != nil {
			return err
		}
		if byWords {
			card.Snippet = detached(e.layer.segment, s.Query.SnippetOfWords(e.stored().text(), s.longText(e.layer, e.stored())))
		}
		s.Close = append(s.Close, card)
	}
	s.More = s.top.more
	return s.pacer.err
}

func (s *searcher) findWords(v *view) {
	// A query of one word has the same candidates here as it had for hits.
	if s.Query.IsOneWord() && !v.sawNearMiss || !s.top.admits(0, v.layer, 0) {
		return
	}
	s.narrowToWords(v, noTypo)
	defer s.popSets(0)
	s.sets = append(s.sets, posting.Everything(v.len()))
	for i := 0; i < len(s.Query.Words) && (v.visible.Size() > values.fewRows || v.hasLongText()); i++ {
		set := s.withWord(v, i)
		if v.hasLongText() {
			set = s.arena.Any(set, s.withSpellings(v, longText, s.Query.Words[i].Spellings))
		}
		if set.Size() == 0 {
			return
		}
		s.sets = append(s.sets, set)
	}
	s.offerClose(v, s.arena.All(s.sets...), func(row storedRow) bool { return s.Query.HasWords(row.text(), s.longText(v.layer, row)) })
}

// withWord returns the candidates that have one of the query's words in their values. It looks each word up only once.
func (s *searcher) withWord(v *view, word int) posting.Set {
	for _, w := range s.Query.Words[len(v.words):max(len(v.words), word+1)] {
		v.words = append(v.words, s.withSpellings(v, values, w.Spellings))
	}
	return v.words[word]
}

// withSpellings returns the candidates that have any of the spellings in a part.
func (s *searcher) withSpellings(v *view, p part, spellings []records.Spelling) posting.Set {
	start := len(s.sets)
	defer s.popSets(start)
	for i := range spellings {
		set := s.withSpelling(v, p, &spellings[i])
		// A Hangul syllable that is still being typed may have no text before it, so its first consonant narrows the set.
		if initial, found := spellings[i].Next.Initial(); found {
			set = s.arena.All(set, v.indexOf(p).Key(v.key(hangulInitial, string(initial))))
		}
		s.sets = append(s.sets, set)
	}
	return s.arena.Any(s.sets[start:]...)
}

func (s *searcher) withSpelling(v *view, p part, spelling *records.Spelling) posting.Set {
	switch text, place := spelling.Text, spelling.Place; {
	case p == longText && spelling.MustStartWord() && !spelling.NeedsVariants():
		return s.inLongText(v, gram.WordStart, text, 0) // Nearly every row has an initial somewhere inside a word.
	case p == longText && place.InPassages():
		return s.inLongText(v, gram.Anywhere, text, 0)
	case p == longText || !place.InValues():
		return posting.Set{}
	case place == records.Whole:
		return s.arena.Any(v.values.Key(v.key(wholeTitle, text)), v.values.Key(v.key(wholeValue, text)))
	case place == records.InCode || place == records.Phone:
		return s.inValues(v, gram.Anywhere, text, gram.Code)
	}
	return s.inValuesOrVariants(v, spelling)
}

// inValuesOrVariants returns the candidates for a spelling. Many rows may have its text where it is
// no match: an initial lies inside other words, and "onsm" inside the variant "jasonsmith".
func (s *searcher) inValuesOrVariants(v *view, spelling *records.Spelling) posting.Set {
	after := func(mark gram.Symbol, zones gram.Zone) posting.Set { return s.inValues(v, mark, spelling.Text, zones) }
	anywhere := after(gram.Anywhere, 0)
	if !v.isWorthNarrowing(values, anywhere) {
		return anywhere
	}
	var literal posting.Set
	if spelling.MustStartWord() {
		literal = s.arena.Any(after(gram.TitleStart, 0), after(gram.ValueStart, 0), after(gram.BareCodeStart, 0), after(gram.WordStart, 0))
	} else {
		literal = after(gram.Anywhere, gram.Literal)
	}
	if !isMuchSmaller(literal, anywhere) {
		return anywhere
	}
	if !spelling.NeedsVariants() {
		return literal
	}
	if start := spelling.Start(); start != "" {
		return s.arena.Any(literal, s.arena.All(anywhere, v.values.Key(v.key(variantStart, start))))
	}
	return anywhere
}

// findTypos supposes each word in turn to be mistyped, and searches for its corrections together with the other words.
func (s *searcher) findTypos(v *view) {
	if v.typos.words == "" { // A category of codes has none.
		return
	}
	for i := range s.Query.Words {
		if s.Query.Words[i].Typo {
			s.findTypoIn(v, i)
		}
	}
}

// Up to this many rows take less time to check than a word's corrections take to find. The number is a judgement.
const fewRowsForTypo = 16

func (s *searcher) findTypoIn(v *view, mistyped int) {
	s.narrowToWords(v, mistyped)
	matches := func(row storedRow) bool { return s.Query.HasWordsButForTypo(row.text()) }
	if v.visible.Size() <= fewRowsForTypo {
		s.offerClose(v, posting.Everything(v.len()), matches)
		return
	}
	defer s.popSets(0)
	fewest := v.visible.Size()
	for i := range s.Query.Words {
		if i == mistyped {
			continue
		}
		set := s.withWord(v, i)
		if set.Size() == 0 {
			return
		}
		s.sets, fewest = append(s.sets, set), min(fewest, set.Size())
	}
	others := len(s.sets)
	s.corrections = v.appendCorrections(s.corrections[:0], s.Query.Words[mistyped].Text)
	for _, correction := range s.corrections {
		set := v.values.Key(v.key(wholeWord, correction))
		if fewest == v.len() { // Nothing else would weed out the hash collisions in that list.
			set = s.arena.All(set, s.inValues(v, gram.Anywhere, correction, 0))
		}
		s.sets = append(s.sets, set)
	}
	corrected := s.arena.Any(s.sets[others:]...)
	s.popSets(others)
	s.sets = append(s.sets, corrected)
	s.offerClose(v, s.arena.All(s.sets...), matches)
}

// offerClose offers s.top the candidates that match and are not hits already. It stops at the
// first that ranks too low to enter, since all later ones rank lower still.
func (s *searcher) offerClose(v *view, set posting.Set, matches func(storedRow) bool) {
	for row, stored := range s.candidates(v, set, 0) {
		if !s.top.admits(0, v.layer, row) {
			return
		}
		e := rankedRow{row: row, layer: v.layer, id: stored.id()}
		if !s.Lists(e.id) && !s.top.hasBetter(&e) && matches(stored) {
			s.top.offer(&e)
		}
	}
}
