package gram

import "math/bits"

// An edgeTable holds an automaton's transitions, by open addressing. Each slot packs the state
// that an edge leaves in 24 bits, its symbol in 16, and the state that it reaches in 24. No edge
// reaches the root, which is state 0, so an empty slot is zero.
type edgeTable []uint64

const (
	stateBits = 24
	root      = 0
)

// newEdgeTable leaves half of the slots free, which keeps the search for a missing edge short.
func newEdgeTable(edges int) edgeTable { return make(edgeTable, 2*edges+1) }

func edgeKey(from uint32, symbol Symbol) uint64 { return uint64(from)<<16 | uint64(symbol) }

// home returns the first slot in which to look for an edge.
func (t edgeTable) home(from uint32, symbol Symbol) uint64 {
	at, _ := bits.Mul64(edgeKey(from, symbol)*fibonacci, uint64(len(t)))
	return at
}

// slot returns the slot that holds an edge, or else the one in which it belongs.
func (t edgeTable) slot(from uint32, symbol Symbol) *uint64 {
	key, at := edgeKey(from, symbol), t.home(from, symbol)
	for t[at] != 0 && t[at]>>stateBits != key {
		at++
		if at == uint64(len(t)) {
			at = 0
		}
	}
	return &t[at]
}

// get returns the state that an edge reaches, or root if there is no such edge.
func (t edgeTable) get(from uint32, symbol Symbol) uint32 {
	return uint32(*t.slot(from, symbol) % (1 << stateBits))
}

func (t edgeTable) set(from uint32, symbol Symbol, to uint32) {
	*t.slot(from, symbol) = edgeKey(from, symbol)<<stateBits | uint64(to)
}

// fibonacci is 2^64 over the golden ratio. Multiplying by it spreads a number's bits upwards.
const fibonacci = 0x9e3779b97f4a7c15
