package index

import "slices"

// addRelated adds scoring terms for the words that the thesaurus relates to the query's. They
// make no section match, so they only choose among those that have some word of the query.
func (p *parsedQuery) addRelated() {
	if p.isName || hasWord(p.words, (*queryWord).isCode) {
		return // Whoever typed this knows the pages' own words.
	}
	for first := range p.words {
		w := &p.words[first]
		if w.lemma == nil {
			continue
		}
		for _, phrase := range w.lemma.phrases {
			end := first + 1 + len(phrase.rest)
			if end <= len(p.words) && slices.EqualFunc(phrase.rest, p.words[first+1:end], func(l *lemma, w queryWord) bool { return l == w.lemma }) {
				p.addRelatedKeys(wordRange{first, end}, phrase.related)
			}
		}
	}
}

// addRelatedKeys weighs each key by how much of the pages' usage it has, beside the words that were typed.
// A rare one gets no more than those would, since it is no likelier to be meant for being rare.
func (p *parsedQuery) addRelatedKeys(run wordRange, related []key) {
	last := &p.words[run.end-1]
	share, typed := generalityWeights[last.generality()], last.whole.key
	if run.len() > 1 {
		share, typed = generalityWeights[everyday], pairKey(kindPair, p.words[run.end-2].whole.key, typed)
	}
	p.foresee(related)
	typedCount := p.find(typed).count
	for _, k := range related {
		if l := p.find(k); l.count > 0 {
			usage := float32(l.count) / float32(l.count+typedCount)
			p.addStem(l, share*(leastRelatedWeight+(relatedWeight-leastRelatedWeight)*usage)*p.idf(max(l.count, typedCount)))
			p.related = append(p.related, relatedKey{l, run})
		}
	}
}

// A relatedKey stands in for a run of the query's words.
type relatedKey struct {
	keyLists
	words wordRange
}
