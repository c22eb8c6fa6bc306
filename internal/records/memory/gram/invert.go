package gram

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/datadir"
)

// An inverter turns the lists of each row of a chunk into the rows of each list.
//
// The model and the lists' heads are too large for the processor's caches. So it takes a batch
// of rows at a time, in several short loops, in each of which the cache misses overlap.
type inverter struct {
	index   *Index
	scanner *scanner
	scratch *datadir.Scratch
	// batch has the text and keys of several rows. batchRows says where each of them stops.
	batch     Document
	batchRows []batchRow
	endings   []ending
	hashed    []hashedTerm
	// chains is the model's listed grams, each with the last row that was added to it, counted from 1.
	chains []chain
	// lists holds the lists of the chunk's first row, then those of its second, and so on.
	// ends says where in it each row's lists end.
	lists []uint32
	ends  []int

	// The rest are buffers.
	counts       []uint32
	sorted       []uint16
	encoded      []byte
	prefetchSink uint32
}

type batchRow struct{ values, keys int }

type hashedTerm struct {
	list      uint32
	bloomBits uint64
}

// A chain repeats the fields of a listedGram, since to embed one would take a third more of the cache.
type chain struct {
	next, lastRow uint32
	// lastZones has the zones in which the last row was seen to have the gram.
	zone, lastZones Zone
}

func newInverter(x *Index, scanner *scanner, scratch *datadir.Scratch) *inverter {
	v := &inverter{index: x, scanner: scanner, scratch: scratch, chains: make([]chain, len(x.model.listed)), counts: make([]uint32, len(x.heads))}
	for i, g := range x.model.listed {
		v.chains[i] = chain{next: g.next, zone: g.zone}
	}
	return v
}

func (v *inverter) invert(source Source, c *chunk) {
	v.lists, v.ends = v.lists[:0], v.ends[:0]
	for row := c.from; row < c.to; row++ {
		if source.Size(row) > 0 {
			source.Fill(row, &v.batch)
		}
		v.batchRows = append(v.batchRows, batchRow{len(v.batch.values), len(v.batch.keys)})
		if len(v.batchRows) == 4*lanes || row+1 == c.to {
			v.addBatch(c)
		}
	}
	v.sort()
	v.encode(c)
}

// addBatch adds each row of the batch to the list of every gram that a Lookup could find in a part of its text.
func (v *inverter) addBatch(c *chunk) {
	v.endings = v.scanner.scan(v.endings[:0], &v.batch)
	var done batchRow
	for _, row := range v.batchRows {
		number := c.from + uint32(len(v.ends)) + 1
		for _, hash := range v.batch.keys[done.keys:row.keys] {
			v.addHashed(hash, 0)
		}
		for _, value := range v.batch.values[done.values:row.values] {
			endings := v.endings[value.from:value.to]
			v.addRare(v.batch.symbols[value.from:value.to], endings, value.zones)
			v.addFrequent(endings, value.zones, number)
			c.zones |= value.zones
		}
		v.ends, done = append(v.ends, len(v.lists)), row
	}
	v.fillBloomFilters()
	v.batch.reset()
	v.batchRows = v.batchRows[:0]
}

func (v *inverter) addRare(text []Symbol, endings []ending, in Zone) {
	var before ending
	for i, e := range endings {
		if e.followsRareGram(before) {
			v.addHashed(v.index.rareHash(text[:i+1], e), in)
		}
		before = e
	}
}

// addFrequent overwrites each ending's state by its first listed gram.
func (v *inverter) addFrequent(endings []ending, in Zone, row uint32) {
	states, sum := v.index.model.states, uint32(0)
	for i := range endings {
		endings[i].state = states[endings[i].state].firstListed
		sum += v.chains[endings[i].state].next
	}
	v.prefetchSink = sum
	for _, e := range endings {
		for list := e.state; list != 0; list = v.chains[list].next {
			g := &v.chains[list]
			if g.lastRow == row && g.zone == 0 && g.lastZones.includes(in) {
				break // The row has this gram already, and so has its suffixes.
			}
			if g.lastRow != row && in.includes(g.zone) {
				g.lastRow, g.lastZones, v.lists = row, 0, append(v.lists, list)
			}
			g.lastZones |= in
		}
	}
}

// addHashed may add a row to a list twice, and encode drops the repeat.
func (v *inverter) addHashed(hash uint64, in Zone) {
	list := v.index.bucket(hash)
	v.lists, v.hashed = append(v.lists, list), append(v.hashed, hashedTerm{list, bloomBits(hash, in)})
}

// fillBloomFilters uses atomics, because other inverters write to the same heads.
func (v *inverter) fillBloomFilters() {
	const prefetched = 64
	for some := range slices.Chunk(v.hashed, prefetched) {
		for _, t := range some {
			v.prefetchSink += v.index.heads[t.list].rows
		}
		for _, t := range some {
			if terms := &v.index.heads[t.list].terms; t.bloomBits&^atomic.LoadUint64(terms) != 0 {
				atomic.OrUint64(terms, t.bloomBits)
			}
		}
	}
	v.hashed = v.hashed[:0]
}

// sort groups the rows by list, with a counting sort. Afterwards v.counts has where each list ends in v.sorted.
func (v *inverter) sort() {
	clear(v.counts)
	for _, list := range v.lists {
		v.counts[list]++
	}
	total := uint32(0)
	for list, count := range v.counts {
		v.counts[list], total = total, total+count
	}
	v.sorted = slices.Grow(v.sorted[:0], len(v.lists))[:len(v.lists)]
	start := 0
	for row, end := range v.ends {
		for _, list := range v.lists[start:end] {
			v.sorted[v.counts[list]] = uint16(row)
			v.counts[list]++
		}
		start = end
	}
}

func (v *inverter) encode(c *chunk) {
	start, ranges := uint32(0), v.index.stripeRanges()
	for stripe := range v.index.stripes {
		v.encoded = v.encoded[:0]
		for _, end := range v.counts[ranges[stripe]:ranges[stripe+1]] {
			rows, last := slices.Compact(v.sorted[start:end]), uint16(0)
			v.encoded = binary.AppendUvarint(v.encoded, uint64(len(rows)))
			for _, row := range rows {
				v.encoded, last = binary.AppendUvarint(v.encoded, uint64(row-last)), row
			}
			start = end
		}
		c.stripes = append(c.stripes, v.scratch.Copy(v.encoded))
	}
}
