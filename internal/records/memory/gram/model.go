package gram

// A model knows which grams are frequent, and which of those have a list. It is the part of a
// sample's suffix automaton that is left without the rare states.
type model struct {
	states []state
	edges  edgeTable
	// listed describes the frequent grams that have a list, by the list's number. Number 0 is unused.
	listed []listedGram
}

type state struct {
	// link is the state of the next shorter suffixes, the longest of which has linkLength.
	link, linkLength uint32
	// firstListed is the longest listed gram that ends the state's substrings, or 0.
	firstListed uint32
	// best has, for each of zones, the shortest list of any gram inside the state's substrings, or 0.
	best [len(zones)]uint32
	// second is another such list, where the substrings have none of their own, or 0.
	second uint32
}

type listedGram struct {
	// next is the next such gram, which is a suffix of this one or the same in another zone.
	next uint32
	zone Zone
}

// An ending is the longest frequent gram that ends the text read so far.
type ending struct{ state, length uint32 }

// followsRareGram reports whether the text now ends in a shortest rare gram, which is then one
// symbol longer than e. It does unless the frequent gram has just grown.
func (e ending) followsRareGram(before ending) bool { return e.length <= before.length }

// step reads one more symbol. It shortens the ending until the symbol can extend it.
func (m *model) step(e ending, symbol Symbol) ending {
	for {
		switch to := m.edges.get(e.state, symbol); {
		case to != root:
			return ending{to, e.length + 1}
		case e.state == root:
			return ending{}
		}
		e = ending{m.states[e.state].link, m.states[e.state].linkLength}
	}
}
