package index

import (
	"slices"
	"strings"
)

// requireWords decides what a section must hold to match. Scores play no part in it.
func (p *plan) requireWords() {
	isContent := func(w queryWord) bool { return !w.whole.stop && w.shape != shapeOperator }
	if !slices.ContainsFunc(p.words, isContent) {
		p.requireKeywords()
		return
	}
	for rest := p.words; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].joint >= jointDot {
			n++
		}
		switch name := rest[:n]; {
		case name[0].shape == shapeGlyph:
			p.requireGlyphs(name)
		case name[0].shape == shapeWord:
			p.requireName(name, n == len(rest))
		}
		rest = rest[n:]
	}
}

// requireKeywords is for a query of nothing but stop words and operators.
func (p *plan) requireKeywords() {
	keys := make([]key, 0, 8)
	for i := range p.words {
		switch w := &p.words[i]; {
		case w.shape == shapeOperator && len(p.words) == 1:
			p.require(w.exact)
		case w.shape == shapeOperator:
			if !w.whole.stop {
				p.require(w.exact)
			}
		default:
			keys = append(keys, stopKey(w.whole))
			p.weigh(stopKey(w.whole), stopWeight)
		}
	}
	p.require(keys...)
}

// requireGlyphs takes any two neighbours for a word, as there is no telling where words end.
func (p *plan) requireGlyphs(run []queryWord) {
	if len(run) == 1 {
		p.require(run[0].whole.key)
	}
	for i := 1; i < len(run); i++ {
		p.require(pairKey(run[i-1].whole.key, run[i].whole.key))
	}
}

// requireName handles a word, or words that dots or hyphens join. A name
// matches whole or by all of its parts, never by some of them.
func (p *plan) requireName(name []queryWord, isLast bool) {
	parts := make([]key, 0, 16)
	for i := range name {
		w := &name[i]
		if w.compound() {
			p.require(w.whole.key)
		}
		if w.joint == jointHyphen && len(name) == 2 {
			joined := p.analyze(hyphenated(name[0].token, w.token))
			p.weigh(joined.whole.key, hyphenWeight)
			p.require(joined.whole.key)
		}
		parts = appendContent(parts, &w.word)
	}
	p.require(parts...)

	if last := &name[len(name)-1]; isLast && !last.whole.stop {
		// The pieces before the half-typed one are needed beside each way to finish it.
		p.complete(last.whole, parts[:len(parts)-len(appendContent(make([]key, 0, 8), &last.word))])
	}
}

// appendContent appends the keys by which w is found in parts. Where stop
// words leave only one (isVoid), it is no more than a part, and the whole is needed.
func appendContent(keys []key, w *word) []key {
	start := len(keys)
	for _, part := range w.parts {
		if !part.stop {
			keys = append(keys, part.key)
		}
	}
	if w.compound() && len(keys) < start+2 {
		return append(keys[:start], w.whole.key)
	}
	return keys
}

// require adds a clause: a section that has all of keys matches.
func (p *plan) require(keys ...key) {
	start := len(p.needed)
	for _, k := range keys {
		l := p.find(k)
		if l.len() == 0 {
			p.needed = p.needed[:start]
			return
		}
		p.needed = append(p.needed, need{l, p.spread(k, l)})
	}
	if lists := p.needed[start:]; len(lists) > 0 {
		slices.SortFunc(lists, func(a, b need) int { return a.len() - b.len() })
		p.clauses = append(p.clauses, lists)
	}
}

func (p *plan) matches(section uint32) bool {
	return slices.ContainsFunc(p.clauses, func(c clause) bool { return p.meets(c, section) })
}

func (p *plan) meets(c clause, section uint32) bool {
	for i := range c {
		var found impact
		if c[i].spread != nil {
			found = impact(c[i].spread.at(section))
		} else if at, ok := p.seek(c[i].list, section); ok {
			found = p.impacts[at]
		}
		if !found.matches() {
			return false
		}
	}
	return true
}

// A thesaurus gives, for the stems of a word or phrase, the stems of each of its synonyms.
type thesaurus map[uint64][][]key

func newThesaurus(groups [][]string, a analyzer) thesaurus {
	t := make(thesaurus)
	for _, group := range groups {
		bags, keys := make([]bag, len(group)), make([][]key, len(group))
		for i, phrase := range group {
			for token := range tokens(strings.TrimSpace(phrase)) {
				w := a.analyze(token)
				bags[i].add(&w)
				if !w.whole.stop {
					keys[i] = append(keys[i], w.whole.key)
				}
			}
		}
		for i, b := range bags {
			t[b.stems] = slices.Concat(t[b.stems], keys[:i], keys[i+1:])
		}
	}
	delete(t, 0)
	return t
}

// addSynonyms lets each run of the query match by its synonyms, which weigh a little less than it does.
func (p *plan) addSynonyms() {
	if len(p.synonyms) == 0 {
		return
	}
	for first := range p.words {
		var b bag
		var weight float32
		for i := first; i < min(len(p.words), first+maxName); i++ {
			b.add(&p.words[i].word)
			weight += p.words[i].weight
			if p.words[first].whole.stop || p.words[i].whole.stop {
				continue
			}
			for _, synonym := range p.synonyms[b.stems] {
				p.addSynonym(synonym, weight)
			}
		}
	}
}

func (p *plan) addSynonym(synonym []key, typedWeight float32) {
	for _, k := range synonym {
		l := p.find(k)
		weight := rarity(l.len(), len(p.sections))
		if typedWeight > 0 {
			weight = min(weight, typedWeight)
		}
		p.addTerm(k, l, synonymWeight*weight/float32(len(synonym)))
	}
	p.require(synonym...)
}
