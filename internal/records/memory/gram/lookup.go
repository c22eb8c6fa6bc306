package gram

import (
	"math/bits"
	"slices"

	"github.com/dowser-search/dowser/internal/records/memory/posting"
	"github.com/dowser-search/dowser/internal/runner/prefetch"
)

// Lookup is the working memory of searches for text. The zero value is ready to use.
type Lookup struct {
	symbols []Symbol
	terms   []term
	order   []uint64
	sets    []posting.Set
}

// A term is a list that every match of the needle is in.
type term struct {
	list uint32
	zone uint8 // a position in zones
	// covers has a bit for each symbol of the needle that the list stands for. Positions past 63 wrap around.
	covers uint64
	// bloomBits is zero for a list that is not hashed.
	bloomBits uint64
}

func (t *term) mayBeIn(x *Index) bool {
	return t.bloomBits == 0 || x.heads[t.list].mayHold(t.bloomBits)
}

func span(end int, length uint32) uint64 { return bits.RotateLeft64(1<<length-1, end-int(length)) }

// Containing returns the candidates that have needle after a mark, in a value that lies in all of the zones.
func (l *Lookup) Containing(x *Index, arena *posting.Arena, mark Symbol, needle string, in Zone) posting.Set {
	if x.rows == 0 || !x.Has(in) {
		return posting.Set{}
	}
	l.symbols, l.terms = appendSymbols(l.symbols[:0], mark, needle), l.terms[:0]
	m := &x.model
	var e ending
	var rare int
	var coveredByRare uint64
	for i, symbol := range l.symbols {
		before := e
		e = m.step(e, symbol)
		prefetch.Value(&m.states[e.state])
		if !e.followsRareGram(before) {
			continue
		}
		// A head is first read once the next rare gram is known, so that its cache miss overlaps the steps to that.
		if rare > 0 && !l.terms[len(l.terms)-1].mayBeIn(x) {
			return posting.Set{}
		}
		hash := x.rareHash(l.symbols[:i+1], e)
		l.addFrequent(x, before, i, in)
		l.add(x, term{list: x.bucket(hash), bloomBits: bloomBits(hash, in), covers: span(i+1, e.length+1)})
		rare, coveredByRare = rare+1, coveredByRare|span(i+1, e.length+1)
	}
	l.addFrequent(x, e, len(l.symbols), in)
	for i := range l.terms {
		if !l.terms[i].mayBeIn(x) {
			return posting.Set{}
		}
	}
	if rare > 1 {
		// The frequent grams that rare ones cover are needed only to weed out hash collisions, which a second rare one does better.
		l.terms = slices.DeleteFunc(l.terms, func(t term) bool { return int(t.list) < len(m.listed) && t.zone == 0 && t.covers&^coveredByRare == 0 })
	}
	return l.intersect(x, arena)
}

// IsFrequent reports whether many rows of the index's sample have needle.
func (l *Lookup) IsFrequent(x *Index, needle string) bool {
	l.symbols = appendSymbols(l.symbols[:0], Anywhere, needle)
	state := uint32(root)
	for _, symbol := range l.symbols {
		state = x.model.edges.get(state, symbol)
		if state == root {
			return false
		}
	}
	return true
}

// addFrequent adds the best lists of a frequent gram that the needle does not extend past an offset.
func (l *Lookup) addFrequent(x *Index, e ending, end int, in Zone) {
	s, covers := &x.model.states[e.state], span(end, e.length)
	if s.second != 0 {
		l.add(x, term{list: s.second, covers: covers})
	}
	for z, zone := range zones {
		if list := s.best[z]; list != 0 && in.includes(zone) && (z == 0 || list != s.best[0]) {
			l.add(x, term{list: list, zone: uint8(z), covers: covers})
		}
	}
}

func (l *Lookup) add(x *Index, t term) {
	prefetch.Slice(x.heads[t.list-1:][:2]) // The head before says where the list starts.
	l.terms = append(l.terms, t)
}

// intersect chooses the lists that are worth reading. The two shortest are always taken, since their
// intersection removes most hash collisions. Overlapping grams hold much the same rows, so a further
// one is taken only if it covers a symbol that those before it do not.
func (l *Lookup) intersect(x *Index, arena *posting.Arena) posting.Set {
	// Each number packs a list's length above its term's position, because numbers sort faster than structs.
	l.order = l.order[:0]
	for i, t := range l.terms {
		l.order = append(l.order, uint64(x.heads[t.list].rows)<<32|uint64(i))
	}
	slices.Sort(l.order)
	l.sets = append(l.sets[:0], posting.Everything(x.rows))
	var covered [len(zones)]uint64
	var last uint32
	for _, key := range l.order {
		t := &l.terms[uint32(key)]
		if t.list != last && (len(l.sets) <= 2 || t.covers&^covered[t.zone] != 0) {
			l.sets, covered[t.zone], last = append(l.sets, x.set(t.list)), covered[t.zone]|t.covers, t.list
		}
	}
	defer clear(l.sets)
	return arena.All(l.sets...)
}
