package index

import "math/bits"

const (
	// maxNameTokens is the longest run of the query that is looked up as a name or a synonym. It
	// is a judgement.
	maxNameTokens = 10
	// maxTokens bounds the number of terms, so that a shift can keep their sum within a lane. No
	// valid query has more tokens.
	maxTokens = 200
)

// A scoringTerm is a posting list that adds to the score, and its weight.
type scoringTerm struct {
	key       key
	list      postingList
	weight    float32
	quantized quantizedWeight
	// isBoost gives every section that matches the key the full impact, whatever its own.
	isBoost bool
}

// A clause is one way for a section to match: by being in all of its lists. The shortest list
// comes first.
type clause []requiredList

// A requiredList is a posting list in a clause.
type requiredList struct {
	postingList
	// dense is the list's lanes if it has any, which saves a binary search.
	dense lanes
}

// A queryWord is a token of the query, its analysis, and the total weight of its keys.
type queryWord struct {
	token
	word
	weight float32
}

// A parsedQuery is a query turned into posting lists. Its terms give each section a
// score, and its clauses alone decide which sections match.
type parsedQuery struct {
	index    *Index
	analyzer analyzer
	words    []queryWord
	terms    []scoringTerm
	clauses  []clause
	// clauseLists is the memory that the clauses point into.
	clauseLists []requiredList
	// unscored is set if the last word may have more completions than got scoring terms.
	unscored completions
}

// parse replaces p with a new query, reusing its memory.
func (p *parsedQuery) parse(query string) {
	*p = parsedQuery{
		index: p.index, analyzer: analyzer{stem: p.analyzer.stem, forms: p.analyzer.forms[:0]},
		words: p.words[:0], terms: p.terms[:0], clauses: p.clauses[:0], clauseLists: p.clauseLists[:0],
	}
	for t := range tokens(query) {
		if len(p.words) == maxTokens {
			break
		}
		p.words = append(p.words, queryWord{token: t, word: p.analyzer.analyze(t)})
	}
	p.addWords()
	p.addNames()
	p.addClauses()
	p.addSynonyms()
	p.boostIdentifier()
	p.quantizeWeights()
}

// addKey adds a scoring term for k, whose weight is share times its IDF, and returns that weight.
// A stem also gets a term for its list of pages.
func (p *parsedQuery) addKey(k key, share float32) float32 {
	l := p.index.postings.find(k)
	if l.len() == 0 {
		return 0
	}
	weight := share * idf(l.len(), len(p.index.catalog.sections))
	added := p.addTerm(k, l, weight)
	if added && k.kind() == kindStem {
		p.addTerm(k|kindPageStem, p.index.postings.find(k|kindPageStem), weight*pageWeight)
	}
	return weight
}

// addTerm adds a scoring term, and reports whether k now has this weight. A key that is added
// twice keeps the higher weight.
func (p *parsedQuery) addTerm(k key, l postingList, weight float32) bool {
	if l.len() == 0 || weight == 0 {
		return false
	}
	for i := range p.terms {
		if t := &p.terms[i]; t.key == k {
			t.weight = max(t.weight, weight)
			return t.weight == weight
		}
	}
	p.terms = append(p.terms, scoringTerm{key: k, list: l, weight: weight})
	return true
}

// addWords adds the scoring terms of each word, and of each pair of stems.
func (p *parsedQuery) addWords() {
	var maker pairMaker
	for i := range p.words {
		w := &p.words[i]
		w.weight = p.addWord(w)
		for pair := range maker.pairs(w.token, &w.word) {
			p.addKey(pair, pairWeight)
		}
	}
}

// addWord adds the scoring terms of one word, and returns their total weight.
func (p *parsedQuery) addWord(w *queryWord) float32 {
	if w.whole.stop {
		return p.addKey(w.exact, stopWeight)
	}
	spelling := float32(exactWeight)
	if hasSigil(w.text) {
		spelling = sigilWeight
	}
	weight := p.addKey(w.whole.key, 1) + p.addKey(w.exact, spelling)
	if !w.compound() {
		return weight
	}
	for _, part := range w.parts {
		if !part.stop {
			weight += p.addKey(part.key, partWeight)
		}
	}
	return weight
}

// addNames adds a scoring term for each run of the query's words that some section has as a whole
// name.
func (p *parsedQuery) addNames() {
	var total float32
	for i := range p.words {
		total += p.words[i].weight
	}
	for first := range p.words {
		var b unorderedHash
		var weight float32
		for i := first; i < min(len(p.words), first+maxNameTokens); i++ {
			b.add(&p.words[i].word)
			weight += p.words[i].weight
			if weight == 0 {
				continue
			}
			asName := runWeight(weight, total)
			name, exact := newKey(kindName, b.stems), newKey(kindExactName, b.exact)
			found := p.addName(name, asName*nameWeight)
			// An exact name can exist only where its stems do, or where it is all stop words.
			if found || b.stems == 0 {
				p.addName(exact, asName*exactNameWeight)
			}
		}
	}
}

// addName adds a name's scoring term, and reports whether any section has the name. A name that
// many sections have, such as "id", counts for less.
func (p *parsedQuery) addName(name key, weight float32) bool {
	l := p.index.postings.find(name)
	if l.len() > 0 {
		uniqueness := idf(l.len(), len(p.index.catalog.sections)) / idf(1, len(p.index.catalog.sections))
		p.addTerm(name, l, weight*uniqueness*uniqueness)
	}
	return l.len() > 0
}

// quantizeWeights scales the weights to whole factors from 1 to 255. It then chooses the smallest
// shift with which a section that had every term at full impact would still score no more than
// maxScore.
func (p *parsedQuery) quantizeWeights() {
	var heaviest float32
	for i := range p.terms {
		heaviest = max(heaviest, p.terms[i].weight)
	}
	var most uint
	for i := range p.terms {
		t := &p.terms[i]
		t.quantized.factor = uint8(max(1, 255*t.weight/heaviest))
		most += 255 * uint(t.quantized.factor)
	}
	for i := range p.terms {
		p.terms[i].quantized.shift = uint8(bits.Len(most / (maxScore + 1)))
	}
}
