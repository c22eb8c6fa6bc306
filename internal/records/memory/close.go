package memory

import (
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// findClose fills the places that the hits have left with close matches. These are the rows that
// contain all words of the query in any order or, if nothing else matched at all, the rows that
// would if one typo were corrected.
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
		if err := s.verify(e.layer, e.stored().decode(&card)); err != nil {
			return err
		}
		if byWords {
			card.Snippet = s.Query.SnippetOfWords(e.stored().text(), s.longText(e.layer, e.stored()))
		}
		s.Close = append(s.Close, card)
	}
	s.More = s.top.more
	return s.pacer.err
}

func (s *searcher) findWords(v *view) {
	// A query of one word has the same candidates here as it had for hits. If none of those was
	// rejected, they are all listed already.
	if s.Query.Words[0].Text == s.Query.Text && !v.sawFalsePositive || !s.top.admits(0, v.layer, 0) {
		return
	}
	set := posting.Everything(v.len())
	for i := 0; i < len(s.Query.Words) && set.Size() > 0 && (v.visible.Size() > values.fewRows || len(v.pages) > 0); i++ {
		w := &s.Query.Words[i]
		inLongText := s.lookup.Containing(&v.segment.longText, &s.arena, gram.Anywhere, w.Text, 0)
		set = s.arena.All(set, s.arena.Any(s.inValues(v, gram.Anywhere, w.Text, w.Code, 0), inLongText))
	}
	s.offerClose(v, set, func(row storedRow) bool { return s.Query.HasWords(row.text(), s.longText(v.layer, row)) })
}

// findTypos supposes each word in turn to be mistyped, and searches for its corrections together with the other words.
func (s *searcher) findTypos(v *view) {
	words := s.Query.Words
	defer s.popSets(0)
	// s.sets gets the candidates of each word. If two words have none, one correction cannot help.
	absent := 0
	for i := 0; i < len(words) && absent < 2 && len(words) > 1; i++ {
		s.sets = append(s.sets, s.inValues(v, gram.Anywhere, words[i].Text, words[i].Code, 0))
		if s.sets[i].Size() == 0 {
			absent++
		}
	}
	if len(words) == 1 {
		s.sets = append(s.sets, posting.Set{})
	}
	for i := 0; i < len(words) && absent < 2; i++ {
		asTyped := s.sets[i]
		if !words[i].Typo || absent == 1 && asTyped.Size() > 0 {
			continue
		}
		corrected := s.correctionsOf(v, words[i].Text)
		s.sets[i] = corrected
		s.offerClose(v, s.arena.All(s.sets...), func(row storedRow) bool { return s.Query.HasWordsButForTypo(row.text()) })
		s.sets[i] = asTyped
	}
}

// correctionsOf returns the candidates that have a whole word which is one typo away from this one.
func (s *searcher) correctionsOf(v *view, word string) posting.Set {
	start := len(s.sets)
	defer s.popSets(start)
	s.corrections = v.appendCorrections(s.corrections[:0], word)
	for _, correction := range s.corrections {
		s.sets = append(s.sets, v.values.Key(v.key(wholeWord, correction)))
	}
	return s.arena.Any(s.sets[start:]...)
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
