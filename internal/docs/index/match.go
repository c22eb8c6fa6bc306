package index

import "slices"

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
		switch rest[0].shape {
		case shapeGlyph:
			p.requireGlyphs(rest[:n])
		case shapeWord:
			p.requireName(rest[:n], n == len(rest))
		}
		rest = rest[n:]
	}
}

// requireKeywords is for a query of nothing but stop words and operators.
func (p *plan) requireKeywords() {
	keys := make([]key, 0, 8)
	for i := range p.words {
		switch w := &p.words[i]; {
		case w.shape != shapeOperator:
			keys = append(keys, stopKey(w.whole))
			p.weigh(stopKey(w.whole), stopWeight)
		case !w.whole.stop || len(p.words) == 1:
			p.require(w.exact)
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
