package memory

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/runner/prefetch"
)

// These constants are judgements.
const (
	// The slices of a larger tenant take longer to read than the lists of grams do.
	largestTenant = 1 << 17
	// A row's signature is stored once for each of its tenants. A column with more than this on average, such as a list of readers, gets none.
	mostTenantsOfRow = 2
	// Further slices would rule out next to nothing.
	mostSlices = 16
	// wordsPrefetched is how much of each slice is asked for at once. After that the processor reads ahead by itself.
	wordsPrefetched = 64
)

// A tenantIndex keeps the signatures of each tenant's rows together, so that a search of one tenant reads nothing of the others.
//
// The rows are listed by tenant, and each has a position in that list. The signatures are stored as slices: for each bit
// of a signature there is a bitset of the positions that have it. So a search reads only the bits that its query has,
// and tests 64 rows with one instruction.
type tenantIndex struct {
	// members has each tenant's rows, under its facet's number. Other facets have none there, and nor has a very large tenant.
	members multimap
	width   int
	slices  []uint64
}

// indexTenants fills s.tenants. The tenants are the facets of one column.
func (s *segment) indexTenants(column string, facets multimap, width int) {
	t := &s.tenants
	tenants := s.tenantsIn(column, facets)
	t.members = newMultimap(facets.keys(), func(yield func(number, row uint32) bool) {
		for _, number := range tenants {
			for _, row := range facets.get(number) {
				yield(number, row)
			}
		}
	})
	t.width, t.slices = width, make([]uint64, width*t.sliceLength())
	// The rows are read in order, since reading them by tenant would bring all of a scratch file into memory at once.
	next, length := slices.Clone(t.members.starts), t.sliceLength()
	for row := 0; row < s.len() && len(tenants) > 0; row++ {
		stored := s.row(uint32(row))
		var sig signature
		for _, value := range stored.text().All {
			sig.add(value, t.width)
		}
		for number := range stored.rest().facetNumbers {
			if position := int(next[number]); t.has(number) {
				next[number]++
				for bit := range sig.bits {
					t.slices[bit*length+position/64] |= 1 << (position % 64)
				}
			}
		}
	}
}

// tenantsIn returns the numbers of the column's facets that are worth indexing.
func (s *segment) tenantsIn(column string, facets multimap) (numbers []uint32) {
	positions := 0
	for number := uint32(1); int(number) < facets.keys(); number++ {
		if rows := len(facets.get(number)); rows <= largestTenant && strings.HasPrefix(s.facets.key(number), column+keySeparator) {
			numbers, positions = append(numbers, number), positions+rows
		}
	}
	if positions > mostTenantsOfRow*s.len() {
		return nil
	}
	return numbers
}

func (t *tenantIndex) sliceLength() int { return (len(t.members.values) + 63) / 64 }

func (t *tenantIndex) has(tenant uint32) bool { return len(t.members.get(tenant)) > 0 }

// appendMatches appends the rows of a tenant that have all the bits of a signature, which must have some. It gives up if there are over most.
func (t *tenantIndex) appendMatches(dst []uint32, tenant uint32, sig *signature, most int) (_ []uint32, ok bool) {
	from, to := int(t.members.starts[tenant]), int(t.members.starts[tenant+1])
	first, end := from/64, (to+63)/64
	wanted := make([][]uint64, 0, mostSlices)
	for bit := range sig.bits {
		if len(wanted) < mostSlices {
			slice := t.slices[bit*t.sliceLength():][first:end]
			prefetch.Slice(slice[:min(len(slice), wordsPrefetched)])
			wanted = append(wanted, slice)
		}
	}
	start := len(dst)
	for at := nextShared(wanted, 0); at < end-first; at = nextShared(wanted, at+1) {
		word := ^uint64(0)
		for _, slice := range wanted {
			word &= slice[at]
		}
		for ; word != 0; word &= word - 1 {
			if position := 64*(first+at) + bits.TrailingZeros64(word); from <= position && position < to {
				dst = append(dst, uint32(position))
			}
		}
		// The matches so far tell how many there will be.
		if found := len(dst) - start; found > most || found > most/8 && found*(end-first) > 2*most*(at+1) {
			return dst[:start], false
		}
	}
	for i, position := range dst[start:] {
		dst[start+i] = t.members.values[position]
	}
	return dst, true
}

// nextShared returns the next word in which the first eight slices share a bit, or else their length.
func nextShared(wanted [][]uint64, at int) int {
	last := len(wanted) - 1
	a := wanted[0]
	b, c, d := wanted[min(1, last)][:len(a)], wanted[min(2, last)][:len(a)], wanted[min(3, last)][:len(a)]
	e, f, g, h := wanted[min(4, last)][:len(a)], wanted[min(5, last)][:len(a)], wanted[min(6, last)][:len(a)], wanted[min(7, last)][:len(a)]
	for uint(at) < uint(len(a)) && a[at]&b[at]&c[at]&d[at]&e[at]&f[at]&g[at]&h[at] == 0 {
		at++
	}
	return at
}
