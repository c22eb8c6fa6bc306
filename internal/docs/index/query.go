package index

const (
	// maxNameTokens is the longest run of the query that is looked up as a name or a synonym. It
	// is a judgement.
	maxNameTokens = 10
	// maxTokens bounds the number of terms, so that a shift can keep their sum within a lane. No
	// valid query has more tokens.
	maxTokens = 200
)

// A scoringTerm is a key whose postings add to the score, and its weight.
type scoringTerm struct {
	keyLists
	weight    float32
	quantized quantizedWeight
	// isBoost gives every section whose own words match the key the full impact, whatever its own.
	isBoost bool
}

// A clause is one way for a section to match: by having all of its keys.
type clause struct {
	keys []keyLists // the rarest first
	// words are those of the query that the clause stands for.
	words wordRange
}

// A parsedQuery is a query turned into the posting lists of one language. Its terms give
// each section a score, and its clauses alone decide which sections match.
type parsedQuery struct {
	searcher *searcher
	view     *view
	language *language
	analyzer analyzer

	// parts lists those of the view's parts that are searched, and sections counts what they hold.
	parts    []uint32
	sections int
	// own and inbound have those parts' tables, and slots gives each part's place in them.
	// The languages share slots, since no part is in two.
	own, inbound []*postings
	slots        []int

	// found has the keys that were looked up and are there, and spans their places in each table.
	found []keyLists
	spans []span

	words   []queryWord
	terms   []scoringTerm
	clauses []clause
	// clauseKeys is the memory that the clauses point into.
	clauseKeys []keyLists
	// unscored is set if the last word may have more completions than got scoring terms.
	unscored completions
	related  []relatedKey
	// isName is set if all of the query is some section's heading, title, term or link text. It is then in the pages' own words.
	isName bool
	// wantsProse is set for a question in everyday words.
	wantsProse bool
}

// reset empties p for a new query, and keeps its memory.
func (p *parsedQuery) reset() {
	p.parts, p.sections, p.own, p.inbound, p.found, p.spans = p.parts[:0], 0, p.own[:0], p.inbound[:0], p.found[:0], p.spans[:0]
	p.analyzer.forms, p.words, p.terms = p.analyzer.forms[:0], p.words[:0], p.terms[:0]
	p.related, p.isName = p.related[:0], false
	p.clauses, p.clauseKeys, p.unscored = p.clauses[:0], p.clauseKeys[:0], completions{}
}

// include makes the query search the view's n-th part.
func (p *parsedQuery) include(n int) {
	part := &p.view.parts[n]
	p.parts, p.sections = append(p.parts, uint32(n)), p.sections+len(part.excerpts)
	p.slots[n], p.own, p.inbound = len(p.own), append(p.own, &part.postings), append(p.inbound, &part.inbound.postings)
}

func (p *parsedQuery) parse(query string) {
	for t := range tokens(query) {
		if len(p.words) == maxTokens {
			break
		}
		// A token of marks alone folds to nothing.
		if w := p.analyzer.analyze(t); w.whole.text != "" {
			p.words = append(p.words, queryWord{token: t, word: w})
		}
	}
	p.foreseeKeys()
	p.findLemmas()
	p.addWords()
	p.addNames()
	p.wantsProse = p.isEverydayQuestion()
	p.addClauses()
	p.addSynonyms()
	p.addRelated()
	p.boostIdentifier()
	p.preferWholeWord()
	for i := range p.words {
		if i > 0 {
			p.addJoined(i)
		}
		p.addSplit(i)
	}
	for i := range p.words {
		p.addCompounds(i)
	}
}

// addKey adds a scoring term for k, whose weight is share times its IDF, and returns that weight.
func (p *parsedQuery) addKey(k key, share float32) float32 { return p.addCommonKey(k, share, 0) }

// addCommonKey is addKey for a key that is taken to be in no fewer than least sections.
func (p *parsedQuery) addCommonKey(k key, share float32, least int) float32 {
	l := p.find(k)
	if l.count == 0 {
		return 0
	}
	weight := share * p.idf(max(l.count, least))
	p.addStem(l, weight)
	return weight
}

// addStem is addTerm, but gives a stem a term for its list of pages too.
func (p *parsedQuery) addStem(l keyLists, weight float32) {
	if p.addTerm(l, weight) && l.key.kind() == kindStem {
		p.addTerm(p.find(l.key|kindPageStem), weight*pageWeight)
	}
}

// addTerm adds a scoring term, and reports whether its key now has this weight. A key that is added
// twice keeps the higher weight.
func (p *parsedQuery) addTerm(l keyLists, weight float32) bool {
	if l.count == 0 || weight == 0 {
		return false
	}
	for i := range p.terms {
		if t := &p.terms[i]; t.key == l.key {
			t.weight = max(t.weight, weight)
			return t.weight == weight
		}
	}
	p.terms = append(p.terms, scoringTerm{keyLists: l, weight: weight})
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
	// An English word is rare in a German manual, but that does not make it a telling one.
	least := p.countInOtherLanguages(w.exact)
	if w.whole.stop {
		return p.addCommonKey(w.exact, stopWeight, least)
	}
	stem := generalityWeights[w.generality()]
	spelling := stem * exactWeight
	if hasSigil(w.text) {
		spelling = sigilWeight
	} else if isVersion(w.whole.text) {
		stem = versionWeight
	}
	weight := p.addCommonKey(w.whole.key, stem, least) + p.addCommonKey(w.exact, spelling, least)
	if !w.isMultipart() {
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
		var h unorderedHash
		var weight float32
		for i := first; i < min(len(p.words), first+maxNameTokens); i++ {
			h.add(&p.words[i].word)
			weight += p.words[i].weight
			if weight == 0 {
				continue
			}
			asName := runWeight(weight, total)
			name, exact := newKey(kindName, h.stems), newKey(kindExactName, h.exact)
			found := p.addName(name, asName*nameWeight)
			p.isName = p.isName || found && i+1-first == len(p.words)
			// An exact name can exist only where its stems do, or where it is all stop words.
			if found || h.stems == 0 {
				p.addName(exact, asName*exactNameWeight)
			}
		}
	}
}

// addName adds a name's scoring term, and reports whether any section has the name. A name that
// many sections have, such as "id", counts for less.
func (p *parsedQuery) addName(name key, weight float32) bool {
	l := p.find(name)
	if l.count > 0 {
		uniqueness := p.idf(l.count) / p.idf(1)
		p.addTerm(l, weight*uniqueness*uniqueness)
	}
	return l.count > 0
}
