package gram

import (
	"cmp"
	"iter"

	"github.com/dowser-search/dowser/internal/runner/heap"
)

// A suffixAutomaton recognizes every substring of a sample, in space and time linear in the
// sample's length (Blumer and others, 1985). A state stands for all the substrings that end at the
// same places. They are suffixes of one another, and the next shorter suffix is in the state's link.
type suffixAutomaton struct {
	states []sampleState
	edges  edgeTable
	// labels holds each state's edges' symbols as a linked list, so that they can be copied.
	labels []label
}

type sampleState struct {
	link uint32
	// length is that of the state's longest substring.
	length     uint32
	firstLabel uint32
	// rows counts, for each of zones, the sampled rows that have the substrings. lastRow is the last
	// one counted and firstRow the first, from 1.
	rows, lastRow [len(zones)]uint16
	firstRow      uint16
}

type label struct {
	symbol Symbol
	next   uint32
}

// newSuffixAutomaton builds the automaton of the documents, and counts the rows of each state.
func newSuffixAutomaton(sample []Document) *suffixAutomaton {
	symbols := 0
	for i := range sample {
		symbols += len(sample[i].symbols)
	}
	// There are under three edges for each symbol, so the table cannot fill.
	a := &suffixAutomaton{states: make([]sampleState, 1, symbols+1), edges: newEdgeTable(symbols * 7 / 4), labels: make([]label, 1, symbols+1)}
	heap.UseHugePages(a.edges)
	for i := range sample {
		for text := range sample[i].each {
			last := uint32(root)
			for _, symbol := range text {
				last = a.extend(last, symbol)
			}
		}
	}
	for i := range sample {
		a.count(&sample[i], uint16(i+1))
	}
	return a
}

// extend adds a symbol to the text that has led to the state last, and returns the state that it leads to now.
func (a *suffixAutomaton) extend(last uint32, symbol Symbol) uint32 {
	if a.edges.get(last, symbol) != root {
		return a.split(last, symbol)
	}
	added := a.addState(a.states[last].length + 1)
	for from := last; ; from = a.states[from].link {
		if a.edges.get(from, symbol) != root {
			link := a.split(from, symbol)
			a.states[added].link = link
			return added
		}
		a.addEdge(from, symbol, added)
		if from == root {
			return added
		}
	}
}

// split returns a state whose longest substring is that of from, followed by symbol. If the state
// that holds that substring has longer ones too, the shorter ones move to a copy of it.
func (a *suffixAutomaton) split(from uint32, symbol Symbol) uint32 {
	old, length := a.edges.get(from, symbol), a.states[from].length+1
	if a.states[old].length == length {
		return old
	}
	added := a.addState(length)
	a.states[added].link, a.states[old].link = a.states[old].link, added
	for next, to := range a.edgesOf(old) {
		a.addEdge(added, next, to)
	}
	// The root is its own link, so this ends there too.
	for ; a.edges.get(from, symbol) == old; from = a.states[from].link {
		a.edges.set(from, symbol, added)
	}
	return added
}

func (a *suffixAutomaton) addState(length uint32) uint32 {
	a.states = append(a.states, sampleState{length: length})
	return uint32(len(a.states) - 1)
}

func (a *suffixAutomaton) addEdge(from uint32, symbol Symbol, to uint32) {
	a.edges.set(from, symbol, to)
	a.labels = append(a.labels, label{symbol, a.states[from].firstLabel})
	a.states[from].firstLabel = uint32(len(a.labels) - 1)
}

func (a *suffixAutomaton) edgesOf(from uint32) iter.Seq2[Symbol, uint32] {
	return func(yield func(Symbol, uint32) bool) {
		for at := a.states[from].firstLabel; at != 0; at = a.labels[at].next {
			if symbol := a.labels[at].symbol; !yield(symbol, a.edges.get(from, symbol)) {
				return
			}
		}
	}
}

// count adds a row to each state that has one of its substrings. Those are the suffixes of its prefixes.
func (a *suffixAutomaton) count(d *Document, row uint16) {
	for text, in := range d.each {
		prefix := uint32(root)
		for _, symbol := range text {
			prefix = a.edges.get(prefix, symbol)
			for z, zone := range zones {
				for s := &a.states[prefix]; in.includes(zone) && s.lastRow[z] != row; s = &a.states[s.link] {
					s.rows[z], s.lastRow[z], s.firstRow = s.rows[z]+1, row, cmp.Or(s.firstRow, row)
				}
			}
		}
	}
}

// shortest returns the length of a state's shortest substring.
func (a *suffixAutomaton) shortest(state uint32) uint32 {
	if state == root {
		return 0
	}
	return a.states[a.states[state].link].length + 1
}
