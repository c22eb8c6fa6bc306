package gram

import (
	"cmp"
	"math"
	"slices"
)

// These constants trade memory for speed, and change no answer.
const (
	// A gram is frequent if this many rows of the sample have it. A sample of long text has
	// few rows, and so takes the least number at which chance does not decide.
	frequentRows, frequentRowsOfProse = 12, 6
	// A frequent gram gets a list if that would be this many times shorter than the best list of its
	// parts, or shorter by one in shareSaved of all rows. The second rule bounds the false candidates
	// where they all come first, as they can in a table that is sorted by title. These are judgements.
	timesShorter, shareSaved = 3, 64
	// Long text has so many frequent grams that it can afford fewer of those lists.
	shareSavedOfProse = 6
)

// A candidate is a frequent state of the sample, while the model is being learnt.
type candidate struct {
	sampled uint32
	// prefix is the state of the shortest substring without its last symbol.
	prefix uint32
	// spansWords is set if the shortest substring has a space.
	spansWords bool
}

// A learner turns a sample's automaton into a model.
type learner struct {
	model
	sample     *suffixAutomaton
	sampleRows int
	// frequent is how many sampled rows a frequent gram has at least.
	frequent int
	// A list pays if it has over worthSaving sampled rows fewer than the best of its parts.
	worthSaving int
	// candidates is indexed by the model's states, and numbers gives the model's state for each of the sample's.
	candidates []candidate
	numbers    []uint32
	// rowsOf has the sampled rows of each list. Having no list, number 0, is like having one of every row.
	rowsOf []int
}

// learn makes the model of a sample, which was drawn from the share of the rows that have text.
// In prose, a frequent gram that has a space gets no list unless it comes late.
func learn(sample []Document, share float64, prose bool) model {
	l := learner{sample: newSuffixAutomaton(sample), sampleRows: len(sample), rowsOf: []int{int(float64(len(sample)) / share)}}
	l.frequent, l.worthSaving = frequentRows, len(sample)/shareSaved
	if prose {
		l.frequent, l.worthSaving = frequentRowsOfProse, len(sample)/shareSavedOfProse
	}
	l.findFrequent()
	l.states, l.listed = make([]state, len(l.candidates)), make([]listedGram, 1)
	l.copyEdges()
	// A state's link and its prefix are shorter than it, so they have had their turn.
	for i := 1; i < len(l.candidates); i++ {
		c := &l.candidates[i]
		c.spansWords = c.spansWords || l.candidates[c.prefix].spansWords
		l.chooseLists(&l.states[i], c, !prose || !c.spansWords || l.comesLate(c))
	}
	return l.model
}

// comesLate reports whether a gram's first row is later than chance would have it, as that of a phrase which only
// old messages have. A search soon finds ten rows of any other frequent gram, but would read all newer rows first.
func (l *learner) comesLate(c *candidate) bool {
	const unlikely = 0.05
	s := &l.sample.states[c.sampled]
	return math.Pow(1-float64(s.firstRow-1)/float64(l.sampleRows), float64(s.rows[0])) < unlikely
}

// chooseLists fills in a state, and gives it lists of its own where those pay.
func (l *learner) chooseLists(s *state, c *candidate, mayList bool) {
	sampled := &l.sample.states[c.sampled]
	s.link, s.linkLength = l.numbers[sampled.link], l.sample.states[sampled.link].length
	link, prefix := &l.states[s.link], &l.states[c.prefix]
	s.firstListed = link.firstListed
	for z, zone := range zones {
		s.best[z] = l.shorter(l.shorter(link.best[z], prefix.best[z]), s.best[0])
		before, rows := l.rowsOf[s.best[z]], int(sampled.rows[z])
		if mayList && before >= l.frequent && (rows*timesShorter <= before || before-rows > l.worthSaving) {
			list := uint32(len(l.listed))
			l.listed, l.rowsOf = append(l.listed, listedGram{s.firstListed, zone}), append(l.rowsOf, rows)
			s.firstListed, s.best[z] = list, list
		}
	}
	if s.best[0] != link.best[0] && s.best[0] != prefix.best[0] {
		return
	}
	for _, list := range [...]uint32{link.best[0], prefix.best[0], link.second, prefix.second} {
		if list != s.best[0] {
			s.second = l.shorter(s.second, list)
		}
	}
}

func (l *learner) shorter(a, b uint32) uint32 {
	if l.rowsOf[b] < l.rowsOf[a] {
		return b
	}
	return a
}

// findFrequent numbers the root and the frequent states, shortest first.
func (l *learner) findFrequent() {
	states := l.sample.states
	for i := range states {
		if i == root || int(states[i].rows[0]) >= l.frequent {
			l.candidates = append(l.candidates, candidate{sampled: uint32(i)})
		}
	}
	slices.SortFunc(l.candidates, func(a, b candidate) int { return cmp.Compare(states[a.sampled].length, states[b.sampled].length) })
	l.numbers = make([]uint32, len(states))
	for i, c := range l.candidates {
		l.numbers[c.sampled] = uint32(i)
	}
}

// copyEdges keeps the edges between frequent states, and finds each state's prefix among them.
func (l *learner) copyEdges() {
	type edge struct {
		from, to uint32
		symbol   Symbol
	}
	var kept []edge
	for from := range uint32(len(l.candidates)) {
		for symbol, sampled := range l.sample.edgesOf(l.candidates[from].sampled) {
			to := l.numbers[sampled]
			if to == root {
				continue
			}
			kept = append(kept, edge{from, to, symbol})
			if l.sample.shortest(sampled) == l.sample.shortest(l.candidates[from].sampled)+1 {
				l.candidates[to].prefix, l.candidates[to].spansWords = from, symbol == ' '
			}
		}
	}
	l.edges = newEdgeTable(len(kept))
	for _, e := range kept {
		l.edges.set(e.from, e.symbol, e.to)
	}
}
