package index

import "slices"

// A thesaurus gives, for the stems of a word or phrase, the stems of each of its synonyms.
type thesaurus map[uint64][][]key

func newThesaurus(groups [][]string, a analyzer) thesaurus {
	t := make(thesaurus)
	for _, group := range groups {
		bags, keys := make([]bag, len(group)), make([][]key, len(group))
		for i, phrase := range group {
			for token := range tokens(phrase) {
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
