package memory

import "github.com/dowser-search/dowser/internal/records"

const noWord = -1

// findClose fills what the hits have left.
func (s *searcher) findClose() {
	s.best.reset(records.Cap - len(s.Hits))
	for i := range s.views {
		s.findWords(&s.views[i])
	}
	if len(s.Hits) == 0 && len(s.best.entries) == 0 {
		for i := range s.views {
			s.findTypos(&s.views[i])
		}
	}
	for i := range s.best.entries {
		s.Close = append(s.Close, records.Card{})
		s.best.entries[i].stored().card(&s.Close[i])
	}
}

func (s *searcher) findWords(v *view) {
	q := s.Query
	s.plan.reset(v.segment)
	// A lone word has been looked for already, except across an apostrophe.
	if q.Words[0].Text == q.Text && !s.plan.add(character('\''), 0, 0) {
		return
	}
	if s.planWords(noWord) {
		s.offerClose(v, (*records.Query).HasWords)
	}
}

func (s *searcher) findTypos(v *view) {
	for i, word := range s.Query.Words {
		s.plan.reset(v.segment)
		if !word.Typo || !s.planWords(i) || len(s.Query.Words) > 2 && !s.anyCandidate(v) {
			continue
		}
		others := len(s.plan.lists)
		s.corrections = v.appendCorrections(s.corrections[:0], word.Text)
		for _, correction := range s.corrections {
			s.plan.lists = s.plan.lists[:others]
			if s.plan.add(wholeWordSeed.thenString(correction), 0, 0) && s.plan.addSubstring(correction) {
				s.offerClose(v, (*records.Query).HasWordsButForTypo)
			}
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
