package memory

import "github.com/dowser-search/dowser/internal/records"

// noWord tells requireWords to leave out no word.
const noWord = -1

// findClose fills the places that the hits have left with close matches. These are the rows that
// contain all words of the query in any order or, if nothing else matched at all, the rows that
// would if one typo were corrected.
func (s *searcher) findClose() error {
	s.top.reset(records.Cap - len(s.Hits))
	for i := range s.views {
		s.findWords(&s.views[i])
	}
	if len(s.Hits) == 0 && len(s.top.entries) == 0 {
		for i := range s.views {
			s.findTypos(&s.views[i])
		}
	}
	if err := s.verifyTopK(); err != nil {
		return err
	}
	for i := range s.top.entries {
		s.Close = append(s.Close, records.Card{})
		s.top.entries[i].stored().card(&s.Close[i])
	}
	return nil
}

func (s *searcher) findWords(v *view) {
	// A query of one word has the same candidates here as it had for hits. If none of those was
	// rejected, they are all listed already.
	if s.Query.Words[0].Text == s.Query.Text && !v.sawFalsePositive {
		return
	}
	s.required.reset(v.segment)
	if s.requireWords(noWord) {
		s.offerClose(v, (*records.Query).HasWords)
	}
}

// findTypos supposes each word in turn to be mistyped, and searches for its corrections together
// with the other words. In a query of three words or more, it first sees whether the other words
// have any candidate.
func (s *searcher) findTypos(v *view) {
	if v.typos.words == "" {
		return
	}
	for i, word := range s.Query.Words {
		s.required.reset(v.segment)
		if !word.Typo {
			continue
		}
		possible := s.requireWords(i)
		if !possible || len(s.Query.Words) > 2 && !s.anyCandidate(v) {
			continue
		}
		s.corrections = v.appendCorrections(s.corrections[:0], word.Text)
		if len(s.corrections) > 1 && (len(s.required.lists) > 0 || !s.Scope.All) {
			s.findCorrectionsTogether(v)
		} else {
			s.findCorrectionsSeparately(v)
		}
	}
}

// findCorrectionsTogether runs one intersection, with the union of the corrections' posting lists.
// That union includes their hash collisions, so this is for searches in which the other words or
// the scope will weed those out.
func (s *searcher) findCorrectionsTogether(v *view) {
	s.terms = s.terms[:0]
	for _, correction := range s.corrections {
		s.terms = append(s.terms, wholeWordSeed.mixString(correction))
	}
	s.required.addAnyOf(0, 0, s.terms...)
	s.offerClose(v, (*records.Query).HasWordsButForTypo)
}

// findCorrectionsSeparately runs one intersection for each correction. Each also requires the
// correction's n-grams, which weed out the hash collisions in its posting list.
func (s *searcher) findCorrectionsSeparately(v *view) {
	others := len(s.required.lists)
	for _, correction := range s.corrections {
		s.required.lists = s.required.lists[:others]
		if s.required.add(wholeWordSeed.mixString(correction), 0, 0) && s.required.addSubstring(correction) {
			s.offerClose(v, (*records.Query).HasWordsButForTypo)
		}
	}
}

// requireWords requires the terms of all words of the query except the one at this index. It
// returns false if no row can have them.
func (s *searcher) requireWords(except int) bool {
	for i := range s.Query.Words {
		if i != except && !s.required.addWord(&s.Query.Words[i]) {
			return false
		}
	}
	return true
}

func (s *searcher) anyCandidate(v *view) bool {
	for range s.candidates(v, 0) {
		return true
	}
	return false
}

// offerClose offers s.top the candidates that match and are not hits already. It stops at the
// first that ranks too low to enter, since all later ones rank lower still.
func (s *searcher) offerClose(v *view, matches func(*records.Query, records.Text) bool) {
	for row := range s.candidates(v, 0) {
		e := rankedRow{row: row, layer: v.layer}
		if s.top.full() && !s.top.beatsLast(&e) {
			return
		}
		stored := v.row(row)
		e.id = stored.id()
		if !s.Lists(e.id) && matches(s.Query, stored.text()) {
			s.top.offer(&e)
		}
	}
}
