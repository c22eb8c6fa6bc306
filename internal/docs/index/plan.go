package index

import "math/bits"

const (
	// maxName is the most tokens in a run of the query that is looked up as a name.
	maxName = 10
	// maxTokens keeps the sum of a query's terms within a lane. A valid query has no more.
	maxTokens = 200
)

// A term is a posting list that adds to the score.
type term struct {
	key    key
	list   list
	weight float32
	gain   gain
	// isFlat asks only whether a section has the key, not how prominently.
	isFlat bool
}

// A clause is one way to match: to be in all of its lists. The shortest comes first.
type clause []need

type need struct {
	list
	// spread is set for a common list, and spares searching it.
	spread lanes
}

// A queryWord is a token of the query.
type queryWord struct {
	token
	word
	weight float32
}

// A plan is a query turned into posting lists.
type plan struct {
	*Index
	analyzer
	words   []queryWord
	terms   []term
	clauses []clause
	needed  []need // the memory of the clauses
	// unranked is set where there are more ways to finish the last word than are ranked.
	unranked completions
}

func (p *plan) parse(query string) {
	*p = plan{
		Index: p.Index, analyzer: analyzer{stem: p.stem, forms: p.forms[:0]},
		words: p.words[:0], terms: p.terms[:0], clauses: p.clauses[:0], needed: p.needed[:0],
	}
	for t := range tokens(query) {
		if len(p.words) == maxTokens {
			break
		}
		p.words = append(p.words, queryWord{token: t, word: p.analyze(t)})
	}
	p.weighWords()
	p.weighNames()
	p.requireWords()
	p.addSynonyms()
	p.favourIdentifier()
	p.setGains()
}

// weigh adds a key to the terms, at a share of its rarity, and returns its weight.
// A key that comes twice counts once.
func (p *plan) weigh(k key, share float32) float32 {
	l := p.find(k)
	if l.len() == 0 {
		return 0
	}
	weight := share * rarity(l.len(), len(p.sections))
	if p.addTerm(k, l, weight) && k.kind() == kindStem {
		p.addTerm(k|kindPageStem, p.find(k|kindPageStem), weight*pageWeight)
	}
	return weight
}

// addTerm reports whether it changed anything.
func (p *plan) addTerm(k key, l list, weight float32) bool {
	if l.len() == 0 || weight == 0 {
		return false
	}
	for i := range p.terms {
		if t := &p.terms[i]; t.key == k {
			t.weight = max(t.weight, weight)
			return t.weight == weight
		}
	}
	p.terms = append(p.terms, term{key: k, list: l, weight: weight})
	return true
}

func (p *plan) weighWords() {
	var phrase phrase
	for i := range p.words {
		w := &p.words[i]
		w.weight = p.weighWord(w)
		for pair := range phrase.pairs(w.token, &w.word) {
			p.weigh(pair, pairWeight)
		}
	}
}

func (p *plan) weighWord(w *queryWord) float32 {
	if w.whole.stop {
		return p.weigh(w.exact, stopWeight)
	}
	spelling := float32(exactWeight)
	if isMarked(w.text) {
		spelling = sigilWeight
	}
	weight := p.weigh(w.whole.key, 1) + p.weigh(w.exact, spelling)
	if !w.compound() {
		return weight
	}
	for _, part := range w.parts {
		if !part.stop {
			weight += p.weigh(part.key, partWeight)
		}
	}
	return weight
}

// weighNames looks up each run of the query as the whole of a heading, term or link.
func (p *plan) weighNames() {
	var total float32
	for i := range p.words {
		total += p.words[i].weight
	}
	for first := range p.words {
		var b bag
		var weight float32
		for i := first; i < min(len(p.words), first+maxName); i++ {
			b.add(&p.words[i].word)
			if weight += p.words[i].weight; weight == 0 {
				continue
			}
			worth := nameWorth(weight, total)
			name, exact := newKey(kindName, b.stems), newKey(kindExactName, b.exact)
			if p.weighName(name, worth*nameWeight) || b.stems == 0 {
				p.weighName(exact, worth*exactNameWeight)
			}
		}
	}
}

// weighName reports whether anything has the name. One that many sections have, such as "id", counts for less.
func (p *plan) weighName(name key, weight float32) bool {
	l := p.find(name)
	if l.len() > 0 {
		uniqueness := rarity(l.len(), len(p.sections)) / rarity(1, len(p.sections))
		p.addTerm(name, l, weight*uniqueness*uniqueness)
	}
	return l.len() > 0
}

// setGains scales the weights to whole numbers, as large as no lane can overflow with.
func (p *plan) setGains() {
	var heaviest float32
	for i := range p.terms {
		heaviest = max(heaviest, p.terms[i].weight)
	}
	var most uint
	for i := range p.terms {
		t := &p.terms[i]
		t.gain.times = uint8(max(1, 255*t.weight/heaviest))
		most += 255 * uint(t.gain.times)
	}
	for i := range p.terms {
		p.terms[i].gain.shift = uint8(bits.Len(most / (maxScore + 1)))
	}
}
