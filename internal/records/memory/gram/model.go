package gram

import (
	"cmp"
	"math"
	"slices"
)

// These constants trade memory for speed, and change no answer.
const (
	// A gram is frequent if this many rows of the sample have it. With fewer, chance would decide.
	frequentRows = 8
	// A frequent gram gets a list if that would be this many times shorter than the best list of its parts,
	// or shorter by one in shareSaved of all rows.
	timesShorter, shareSaved = 3, 16
)

// A model knows which grams are frequent, and which of those have a list. It is the part of a
// sample's suffix automaton that is left without the rare states.
type model struct {
	states []state
	edges  edgeTable
	// listed describes the frequent grams that have a list, by the list's number. Number 0 is unused.
	listed []listedGram
}

type state struct {
	link, length uint32
	// firstListed is the longest listed gram that ends the state's substrings, or 0.
	firstListed uint32
}

type listedGram struct {
	// next is the next such gram, which is a suffix of this one or the same in another zone.
	next   uint32
	length uint16
	zone   Zone
}

// step moves from a state, in which the longest frequent gram that ends the text has this length,
// by one more symbol. Unless that gram has grown, the one that is a symbol longer is rare, although both of its parts are frequent.
func (m *model) step(from, length uint32, symbol Symbol) (to, newLength uint32) {
	for {
		if to := m.edges.get(from, symbol); to != root {
			return to, length + 1
		}
		if from == root {
			return root, 0
		}
		from = m.states[from].link
		length = m.states[from].length
	}
}

// A candidate is a frequent state of the sample, while the model is being learnt.
type candidate struct {
	sampled uint32
	// prefix is the state of the shortest substring without its last symbol.
	prefix uint32
	// spansWords is set if the shortest substring has a space.
	spansWords bool
	// best holds, for each of zones, the sampled rows in the shortest list that a lookup of the substring would find.
	best [len(zones)]uint16
}

// learn makes the model of a sample, which was drawn from the share of the rows that have text.
// With withinWords, no frequent gram that has a space gets a list.
func learn(sample []Document, share float64, withinWords bool) model {
	a := newSuffixAutomaton(sample)
	candidates, numbers := frequentStates(a)
	m := model{states: make([]state, len(candidates)), listed: make([]listedGram, 1)}
	m.copyEdges(a, candidates, numbers)
	for z := range zones {
		candidates[root].best[z] = uint16(min(float64(len(sample))/share, math.MaxUint16))
	}
	// A state's link and its prefix are shorter than it, so they have had their turn.
	for i := 1; i < len(candidates); i++ {
		c, sampled := &candidates[i], &a.states[candidates[i].sampled]
		link := numbers[sampled.link]
		m.states[i] = state{link: link, length: sampled.length, firstListed: m.states[link].firstListed}
		c.spansWords = c.spansWords || candidates[c.prefix].spansWords
		for z, zone := range zones {
			best, rows := min(candidates[link].best[z], candidates[c.prefix].best[z]), sampled.rows[z]
			if z > 0 {
				best = min(best, c.best[0])
			}
			pays := best >= frequentRows && (int(rows)*timesShorter <= int(best) || int(best-rows)*shareSaved > len(sample))
			if pays && (!withinWords || !c.spansWords) {
				m.listed = append(m.listed, listedGram{m.states[i].firstListed, uint16(a.shortest(c.sampled)), zone})
				m.states[i].firstListed, best = uint32(len(m.listed)-1), rows
			}
			c.best[z] = best
		}
	}
	return m
}

// frequentStates returns the root and the frequent states, shortest first, and the new number of each by its old one.
func frequentStates(a *suffixAutomaton) (candidates []candidate, numbers []uint32) {
	for i := range a.states {
		if i == root || a.states[i].rows[0] >= frequentRows {
			candidates = append(candidates, candidate{sampled: uint32(i)})
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int { return cmp.Compare(a.states[x.sampled].length, a.states[y.sampled].length) })
	numbers = make([]uint32, len(a.states))
	for i := range candidates {
		numbers[candidates[i].sampled] = uint32(i)
	}
	return candidates, numbers
}

// copyEdges keeps the edges between frequent states, and finds each state's prefix among them.
func (m *model) copyEdges(a *suffixAutomaton, candidates []candidate, numbers []uint32) {
	type edge struct {
		from, to uint32
		symbol   Symbol
	}
	var kept []edge
	for from := range uint32(len(candidates)) {
		for symbol, sampled := range a.edgesOf(candidates[from].sampled) {
			to := numbers[sampled]
			if to == root {
				continue
			}
			kept = append(kept, edge{from, to, symbol})
			if a.shortest(sampled) == a.shortest(candidates[from].sampled)+1 {
				candidates[to].prefix, candidates[to].spansWords = from, symbol == ' '
			}
		}
	}
	m.edges = newEdgeTable(len(kept))
	for _, e := range kept {
		m.edges.set(e.from, e.symbol, e.to)
	}
}
