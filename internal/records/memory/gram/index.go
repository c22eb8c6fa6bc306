package gram

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// Index finds the rows that may contain a text. The zero value has no rows.
type Index struct {
	model model
	rows  int
	seed  uint64
	// worth is how many bytes of a list can be read in the time that it takes to check one row.
	worth int
	// heads has an entry for each list. The listed grams' come first, and then the buckets of the hashed terms.
	heads []head
	// stripes holds the lists, 1<<stripeBits of them in each.
	stripes    [][]byte
	stripeBits int
}

type head struct {
	// terms is a Bloom filter of the terms in a bucket, so that a search for another one reads no list.
	terms uint64
	// end is where the list ends in its stripe, and so where the next one starts.
	end  uint32
	rows uint32
}

// bucket returns the list of a hashed term, and the term's bits in that list's Bloom filter.
func (x *Index) bucket(hash uint64) (list uint32, filter uint64) {
	first := len(x.model.listed)
	offset, _ := bits.Mul64(hash, uint64(len(x.heads)-first))
	return uint32(first) + uint32(offset), 1<<(hash%64) | 1<<(hash>>6%64) | 1<<(hash>>12%64)
}

// rareHash identifies a rare gram by its first symbol, and the state and length of the rest.
func (x *Index) rareHash(first Symbol, rest, length uint32) uint64 {
	high, low := bits.Mul64(x.seed^(uint64(rest)<<40|uint64(length)<<16|uint64(first)), fibonacci)
	high, low = bits.Mul64(high^low, fibonacci)
	return high ^ low
}

func (x *Index) set(list uint32) posting.Set {
	start := uint32(0)
	if list%(1<<x.stripeBits) > 0 {
		start = x.heads[list-1].end
	}
	h := &x.heads[list]
	return posting.Hint(x.stripes[list>>x.stripeBits][start:h.end], int(h.rows), x.worth)
}

// Key returns the candidates for a hash that rows were given by Document.AddKey.
func (x *Index) Key(hash uint64) posting.Set {
	if x.rows == 0 {
		return posting.Set{}
	}
	list, filter := x.bucket(hash)
	if x.heads[list].terms&filter != filter {
		return posting.Set{}
	}
	return x.set(list)
}

// Lookup is the working memory of searches for text. The zero value is ready to use.
type Lookup struct {
	symbols []Symbol
	terms   []term
	sets    []posting.Set
}

// A term is a gram of the needle, at symbols[from:to], that has a list.
type term struct {
	list, rows uint32
	from, to   int32
	zone       Zone
}

// Containing returns the candidates that have needle after a mark, in a value that lies in all of the zones.
func (l *Lookup) Containing(x *Index, arena *posting.Arena, mark Symbol, needle string, in Zone) posting.Set {
	if x.rows == 0 || !l.findTerms(x, mark, needle, in) {
		return posting.Set{}
	}
	for i := range l.terms {
		l.terms[i].rows = x.heads[l.terms[i].list].rows
	}
	slices.SortFunc(l.terms, func(a, b term) int { return cmp.Compare(a.rows, b.rows) })
	// The two shortest lists are always taken, since their intersection removes most hash collisions. Overlapping
	// grams hold much the same rows, so a further one is taken only if it covers a symbol that those before it do not.
	l.sets = append(l.sets[:0], posting.Everything(x.rows))
	var covered [Title | Code + 1]uint64
	for i, t := range l.terms {
		covers := bits.RotateLeft64(1<<(t.to-t.from)-1, int(t.from)) // Positions past 63 wrap around.
		if (i < 2 || covers&^covered[t.zone] != 0) && (i == 0 || t.list != l.terms[i-1].list) {
			l.sets = append(l.sets, x.set(t.list))
		}
		covered[t.zone] |= covers
	}
	defer clear(l.sets)
	return arena.All(l.sets...)
}

// findTerms fills l.terms. It returns false as soon as it meets a rare gram that no row has.
func (l *Lookup) findTerms(x *Index, mark Symbol, needle string, in Zone) bool {
	l.symbols, l.terms = appendSymbols(l.symbols[:0], mark, needle), l.terms[:0]
	m := &x.model
	var state, length uint32
	for i, symbol := range l.symbols {
		before, end := length, int32(i+1)
		state, length = m.step(state, length, symbol)
		if length <= before {
			list, filter := x.bucket(x.rareHash(l.symbols[i-int(length)], state, length))
			if x.heads[list].terms&filter != filter {
				return false
			}
			l.terms = append(l.terms, term{list: list, from: end - int32(length) - 1, to: end})
		}
		// The first listed gram in each zone is the longest, and so has the shortest list.
		var taken [Title | Code + 1]bool
		for list := m.states[state].firstListed; list != 0 && (in != 0 || !taken[0]); list = m.listed[list].next {
			if g := m.listed[list]; in.includes(g.zone) && !taken[g.zone] {
				taken[g.zone] = true
				l.addListed(term{list: list, from: end - int32(g.length), to: end, zone: g.zone})
			}
		}
	}
	return true
}

// addListed adds a frequent gram, in place of the last one if that is a part of it.
func (l *Lookup) addListed(t term) {
	if last := len(l.terms) - 1; last >= 0 && l.terms[last].zone == t.zone && l.terms[last].from >= t.from {
		l.terms = l.terms[:last]
	}
	l.terms = append(l.terms, t)
}
