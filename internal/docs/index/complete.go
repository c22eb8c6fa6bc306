package index

import "slices"

// Only this many completions of the last word, the commonest, get a scoring term. The others still
// match, through fillUnscored. The number is a judgement.
const maxCompletions = 6

// completions is the range of the vocabulary that completes the last word, and the keys that a
// section needs in addition to one of those words.
type completions struct {
	first, end int
	otherKeys  []key
	words      wordRange
}

// commonest holds the commonest words of a vocabulary that it was offered, each with a stem of its own.
type commonest struct {
	words [maxCompletions]int
	count int
}

// offer takes the i-th word of v if it is common enough, unless it has the stem that was typed.
func (c *commonest) offer(v *vocabulary, i int, typed key) {
	at := c.count
	for at > 0 && v.counts[c.words[at-1]] < v.counts[i] {
		at--
	}
	if at == len(c.words) || v.stems[i] == typed || slices.ContainsFunc(c.words[:c.count], func(j int) bool { return v.stems[j] == v.stems[i] }) {
		return
	}
	copy(c.words[at+1:], c.words[at:])
	c.words[at], c.count = i, min(c.count+1, len(c.words))
}

func (c *commonest) appendStems(dst []key, v *vocabulary) []key {
	for _, i := range c.words[:c.count] {
		dst = append(dst, v.stems[i])
	}
	return dst
}

// addCompletions lets the last word match as the start of a longer one, in sections that also have
// all of otherKeys.
func (p *parsedQuery) addCompletions(run wordRange, otherKeys []key) {
	v, last := p.language.vocabulary, &p.words[len(p.words)-1]
	if isVersion(last.whole.text) {
		return // 2.4.1 is no start of 2.4.11.
	}
	first, end := v.withPrefix(last.whole.text)
	if first == end {
		for _, other := range otherSpellings(last.whole.text) {
			if first, end = v.withPrefix(other); first < end {
				break
			}
		}
	}
	var found commonest
	for i := first; i < end; i++ {
		found.offer(v, i, last.whole.key)
	}
	if found.count == maxCompletions {
		p.unscored = completions{first, end, slices.Clone(otherKeys), run}
	}
	p.addLongerWords(run, &last.word, &found, knownWordCompletionWeight, otherKeys)
}

// addLongerWords adds a scoring term and a clause for each of the words that typed is a part of.
// Their weight is multiplied by shareIfKnown where the pages also have the typed word by itself.
func (p *parsedQuery) addLongerWords(run wordRange, typed *word, found *commonest, shareIfKnown float32, otherKeys []key) {
	if found.count == 0 {
		return
	}
	// IDF would favour the rare ones, which are the least likely to be meant. So all get the
	// weight of the commonest.
	stems := found.appendStems(make([]key, 0, maxCompletions), p.language.vocabulary)
	p.foresee(stems)
	own, most := max(p.find(typed.whole.key).count, p.countInOtherLanguages(typed.exact)), 0
	for _, stem := range stems {
		most = max(most, p.find(stem).count)
	}
	weight := completionWeight * p.idf(max(own, most))
	if own > 0 {
		weight *= shareIfKnown
	}
	for _, stem := range stems {
		p.addTerm(p.find(stem), weight)
		p.addClause(run, append(otherKeys, stem)...)
	}
}
