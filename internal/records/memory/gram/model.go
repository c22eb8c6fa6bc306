package gram

import "slices"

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

// try extends an ending by a symbol. If that is not frequent, it shortens the ending instead, and
// the symbol has to be tried again.
func (m *model) try(e ending, symbol Symbol) (_ ending, taken bool) {
	switch to := m.edges.get(e.state, symbol); {
	case to != root:
		return ending{to, e.length + 1}, true
	case e.state == root:
		return ending{}, true
	}
	s := &m.states[e.state]
	return ending{s.link, s.linkLength}, false
}

// step reads one more symbol.
func (m *model) step(e ending, symbol Symbol) ending {
	for taken := false; !taken; {
		e, taken = m.try(e, symbol)
	}
	return e
}

// lanes is how many values scan reads in turn, so that their cache misses overlap.
const lanes = 16

// scan appends the ending after each symbol of a document, as step would give it.
func (m *model) scan(dst []ending, d *Document) []ending {
	type lane struct {
		ending
		at, end int
	}
	dst = slices.Grow(dst, len(d.symbols))[:len(d.symbols)]
	var buffer [lanes]lane
	running, waiting := buffer[:0], d.values
	for len(running)+len(waiting) > 0 {
		for ; len(running) < lanes && len(waiting) > 0; waiting = waiting[1:] {
			if v := waiting[0]; v.from < v.to {
				running = append(running, lane{at: v.from, end: v.to})
			}
		}
		sum := uint64(0)
		for i := range running {
			l := &running[i]
			sum += m.edges[m.edges.home(l.state, d.symbols[l.at])] + uint64(m.states[l.state].link)
		}
		d.prefetchSink = sum
		for i := len(running) - 1; i >= 0; i-- {
			l := &running[i]
			var taken bool
			l.ending, taken = m.try(l.ending, d.symbols[l.at])
			if taken {
				dst[l.at], l.at = l.ending, l.at+1
			}
			if l.at == l.end {
				*l, running = running[len(running)-1], running[:len(running)-1]
			}
		}
	}
	return dst
}
