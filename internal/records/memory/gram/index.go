package gram

import (
	"math/bits"

	"github.com/dowser-search/dowser/internal/codec"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// Index finds the rows that may contain a text. The zero value has no rows.
type Index struct {
	model model
	rows  int
	seed  uint64
	// zones has every zone in which some value lies.
	zones Zone
	// checkCost is how many bytes of a list can be read in the time that it takes to check one row.
	checkCost int
	// heads has an entry for each list. The listed grams' come first, and then the buckets of the hashed terms.
	heads []head
	// stripes holds the lists, some neighbours in each.
	stripes [][]byte
}

type head struct {
	// terms is a Bloom filter of the terms in a bucket, so that a search for another one reads no list.
	terms uint64
	// end is where the list ends in its stripe, and so where the next one starts.
	end  uint32
	rows uint32
}

// Describe writes the index, or makes it a view of what is being read.
func (x *Index) Describe(a *codec.Arrays) {
	codec.Array(a, &x.model.states)
	codec.Array(a, &x.model.edges)
	codec.Array(a, &x.model.listed)
	codec.Value(a, &x.rows)
	codec.Value(a, &x.seed)
	codec.Value(a, &x.zones)
	codec.Value(a, &x.checkCost)
	codec.Array(a, &x.heads)
	codec.Blocks(a, &x.stripes)
}

// bucket returns the list of a hashed term.
func (x *Index) bucket(hash uint64) uint32 {
	first := len(x.model.listed)
	offset, _ := bits.Mul64(hash, uint64(len(x.heads)-first))
	return uint32(first) + uint32(offset)
}

// bloomBits returns a term's bits in its bucket's Bloom filter: two, and two more for each zone in which it lies.
// Nearly every term is Literal, so bits for that would only fill the filter.
func bloomBits(hash uint64, in Zone) (filter uint64) {
	twoBits := func(hash uint64) uint64 { return 1<<(hash%64) | 1<<(hash>>6%64) }
	filter = twoBits(hash)
	if in.includes(Title) {
		filter |= twoBits(hash >> 12)
	}
	if in.includes(Code) {
		filter |= twoBits(hash >> 24)
	}
	return filter
}

// mayHold reports whether the bucket may have a term with these bloomBits.
func (h *head) mayHold(bloomBits uint64) bool { return bloomBits&^h.terms == 0 }

// rareHash identifies the rare gram that ends a text by its first symbol and the frequent rest.
func (x *Index) rareHash(text []Symbol, rest ending) uint64 {
	first := text[len(text)-1-int(rest.length)]
	high, low := bits.Mul64(x.seed^(uint64(rest.state)<<40|uint64(rest.length)<<16|uint64(first)), fibonacci)
	high, low = bits.Mul64(high^low, fibonacci)
	return high ^ low
}

// stripeOf returns the stripe of a list, and the range of the lists in that. A stripe is what a build holds
// in memory at once. The first lists are by far the longest, so stripes start with 64 lists, and double after every 16.
func stripeOf(list uint32) (stripe int, first, end uint32) {
	const leastBits, countBits = 6, 4
	shift := max(bits.Len32(list)-countBits-1, leastBits)
	first = list >> shift << shift
	return (shift-leastBits)<<countBits + int(list>>shift), first, first + 1<<shift
}

// stripeRanges returns where the lists of each stripe start, and where those of the last one end.
func (x *Index) stripeRanges() []uint32 {
	starts, count := []uint32{0}, uint32(len(x.heads))
	for end := uint32(0); end < count; starts = append(starts, min(end, count)) {
		_, _, end = stripeOf(end)
	}
	return starts
}

func (x *Index) set(list uint32) posting.Set {
	stripe, first, _ := stripeOf(list)
	start := uint32(0)
	if list > first {
		start = x.heads[list-1].end
	}
	h := &x.heads[list]
	return posting.Hint(x.stripes[stripe][start:h.end], int(h.rows), x.checkCost)
}

// Has reports whether any value lies in a zone.
func (x *Index) Has(zone Zone) bool { return x.zones.includes(zone) }

// Key returns the candidates for a hash that rows were given by Document.AddKey.
func (x *Index) Key(hash uint64) posting.Set {
	if x.rows == 0 {
		return posting.Set{}
	}
	if list := x.bucket(hash); x.heads[list].mayHold(bloomBits(hash, 0)) {
		return x.set(list)
	}
	return posting.Set{}
}
