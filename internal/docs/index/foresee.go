package index

import "github.com/dowser-search/dowser/internal/runner/prefetch"

// Most of a search's time would go to waiting for memory, one cache miss after another. The
// functions in this file ask for it early and all at once. They have no effect on any answer.

// foreseeKeys fetches what find will read for the keys that every query has.
func (p *parsedQuery) foreseeKeys() {
	keys := make([]key, 0, 64)
	var maker pairMaker
	for i := range p.words {
		w := &p.words[i]
		keys = append(keys, w.exact, w.whole.key)
		for j := 0; j < len(w.parts) && w.isMultipart(); j++ {
			keys = append(keys, w.parts[j].key)
		}
		for pair := range maker.pairs(w.token, &w.word) {
			keys = append(keys, pair)
		}
		var h unorderedHash
		for j := i; j < min(len(p.words), i+maxNameTokens); j++ {
			h.add(&p.words[j].word)
			p.view.names.prefetch(newKey(kindName, h.stems))
			p.view.linked.prefetch(newKey(kindName, h.stems))
		}
	}
	p.foresee(keys)
}

// foresee fetches the slots of some keys: first where each starts, and then its records.
func (p *parsedQuery) foresee(keys []key) {
	// The misses of one key in so many tables overlap by themselves, and those of all keys would not fit in the cache.
	const manyTables = 16
	if len(p.own) >= manyTables {
		return
	}
	for _, k := range keys {
		p.view.linked.prefetch(k)
		for _, t := range p.own {
			prefetch.Value(&t.directory[k>>(t.shift&63)])
		}
	}
	for _, k := range keys {
		for _, t := range p.own {
			t.prefetchSlot(t.slot(k))
		}
	}
	for _, k := range keys {
		if p.view.linked.mayHave(k) {
			for _, t := range p.inbound {
				t.prefetchSlot(t.slot(k))
			}
		}
	}
}

func (p *postings) prefetchSlot(slot span) {
	const usualBytes = 128
	p.prefetchSpan(slot, usualBytes)
}

func (p *postings) prefetchSpan(s span, bytes uint32) {
	if s.start < s.end {
		prefetch.Slice(p.data[s.start:min(s.end, s.start+bytes)])
	}
}

func (f keyFilter) prefetch(k key) {
	word, _ := f.place(k)
	prefetch.Value(word)
}

// foreseeLists fetches the start of each list that will score the n-th part.
func (p *parsedQuery) foreseeLists(n uint32) {
	const bytes = 512
	for i := range p.terms {
		for _, from := range p.spansIn(p.terms[i].keyLists, n) {
			from.prefetchSpan(from.span, bytes)
		}
	}
}

// foreseeResults fetches the text that the results will show.
func (s *searcher) foreseeResults() {
	for _, r := range s.top {
		page, i := s.view.page(r.sectionRef)
		text := page.Text(i)
		prefetch.String(text[:min(len(text), excerptRunes)])
		prefetch.String(page.Heading(i))
		prefetch.String(page.Title)
		prefetch.String(page.URL)
	}
}

// foreseePrefixes fetches the slots of the words that text may start with.
func (t stemTable) foreseePrefixes(text string) {
	for n := 1; n < len(text); n++ {
		prefetch.Value(&t[t.home(wordHash(text[:n]))])
	}
}
