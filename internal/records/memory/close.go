package memory

import "github.com/dowser-search/dowser/internal/records"

const noWord = -1

// findClose fills what the hits have left.
func (s *searcher) findClose() error {
	s.best.reset(records.Cap - len(s.Hits))
	for i := range s.views {
		s.findWords(&s.views[i])
	}
	if len(s.Hits) == 0 && len(s.best.entries) == 0 {
		for i := range s.views {
			s.findTypos(&s.views[i])
		}
	}
	if err := s.checkShortlist(); err != nil {
		return err
	}
	for i := range s.best.entries {
		s.Close = append(s.Close, records.Card{})
		s.best.entries[i].stored().card(&s.Close[i])
	}
	return nil
}

func (s *searcher) findWords(v *view) {
	// A lone word has the query's own candidates, and all have been seen.
	if s.Query.Words[0].Text == s.Query.Text && !v.nearMiss {
		return
	}
	s.plan.reset(v.segment)
	if s.planWords(noWord) {
		s.offerClose(v, (*records.Query).HasWords)
	}
}

func (s *searcher) findTypos(v *view) {
	if v.spelling.words == "" {
		return
	}
	for i, word := range s.Query.Words {
		s.plan.reset(v.segment)
		if !word.Typo || !s.planWords(i) || len(s.Query.Words) > 2 && !s.anyCandidate(v) {
			continue
		}
		s.corrections = v.appendCorrections(s.corrections[:0], word.Text)
		if len(s.corrections) > 1 && (len(s.plan.lists) > 0 || !s.Scope.All) {
			s.findAnyCorrection(v)
		} else {
			s.findEachCorrection(v)
		}
	}
}

// findAnyCorrection takes one walk, in which the other words or the scope clear out collisions.
func (s *searcher) findAnyCorrection(v *view) {
	s.terms = s.terms[:0]
	for _, correction := range s.corrections {
		s.terms = append(s.terms, wholeWordSeed.thenString(correction))
	}
	s.plan.addAnyOf(0, 0, s.terms...)
	s.offerClose(v, (*records.Query).HasWordsButForTypo)
}

// findEachCorrection takes a walk for each, in which its own grams do.
func (s *searcher) findEachCorrection(v *view) {
	others := len(s.plan.lists)
	for _, correction := range s.corrections {
		s.plan.lists = s.plan.lists[:others]
		if s.plan.add(wholeWordSeed.thenString(correction), 0, 0) && s.plan.addSubstring(correction) {
			s.offerClose(v, (*records.Query).HasWordsButForTypo)
		}
	}
}

func (s *searcher) planWords(except int) bool {
	for i := range s.Query.Words {
		if i != except && !s.plan.addWord(&s.Query.Words[i]) {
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

// offerClose offers the plan's rows that match, until they come too late in the order to get in.
func (s *searcher) offerClose(v *view, matches func(*records.Query, records.Text) bool) {
	for row := range s.candidates(v, 0) {
		e := entry{row: row, layer: v.layer}
		if s.best.full() && !s.best.admits(&e) {
			return
		}
		stored := v.row(row)
		if e.id = stored.id(); !s.Lists(e.id) && matches(s.Query, stored.text()) {
			s.best.offer(&e)
		}
	}
}
