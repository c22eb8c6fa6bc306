package gram

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// An inverter turns the lists of each row of a chunk into the rows of each list.
type inverter struct {
	index    *Index
	document Document
	// lists holds the lists of the chunk's first row, then those of its second, and so on.
	// ends says where in it each row's lists end.
	lists []uint32
	ends  []int
	// tallies is by list, and row is the one being indexed, counted from 1.
	tallies []tally
	row     uint32

	sorted []uint16
	buffer []byte
}

type tally struct {
	// lastRow is the last row that was added to the list, so that none is added twice.
	lastRow uint32
	// count is the list's rows in this chunk. While they are sorted, it is where the next one goes.
	count uint32
}

func newInverter(x *Index) *inverter {
	return &inverter{index: x, tallies: make([]tally, len(x.heads))}
}

func (v *inverter) invert(source Source, c *chunk) {
	v.lists, v.ends = v.lists[:0], v.ends[:0]
	clear(v.tallies)
	for row := c.from; row < c.to; row++ {
		v.row = row + 1
		v.document.reset()
		if source.Size(row) > 0 {
			source.Fill(row, &v.document)
		}
		for text, in := range v.document.each {
			v.addGrams(text, in)
		}
		for _, hash := range v.document.keys {
			v.addHashed(hash)
		}
		v.ends = append(v.ends, len(v.lists))
	}
	v.sort()
	v.encode(c)
}

// addGrams adds the row to the list of every gram that Lookup.findTerms could find in a part of text.
func (v *inverter) addGrams(text []Symbol, in Zone) {
	m := &v.index.model
	var state, length uint32
	for i, symbol := range text {
		before := length
		state, length = m.step(state, length, symbol)
		if length <= before {
			v.addHashed(v.index.rareHash(text[i-int(length)], state, length))
		}
		for list := m.states[state].firstListed; list != 0; list = m.listed[list].next {
			// Where the row had this gram already, it had the gram's suffixes too, though perhaps in another zone.
			if in.includes(m.listed[list].zone) && !v.add(list) && in == 0 {
				break
			}
		}
	}
}

func (v *inverter) addHashed(hash uint64) {
	list, filter := v.index.bucket(hash)
	if terms := &v.index.heads[list].terms; atomic.LoadUint64(terms)&filter != filter {
		atomic.OrUint64(terms, filter)
	}
	v.add(list)
}

// add puts the row in a list, and reports whether it was new there.
func (v *inverter) add(list uint32) bool {
	t := &v.tallies[list]
	if t.lastRow == v.row {
		return false
	}
	t.lastRow, t.count, v.lists = v.row, t.count+1, append(v.lists, list)
	return true
}

// sort groups the rows by list, with a counting sort. Afterwards each tally's count is where its list ends in v.sorted.
func (v *inverter) sort() {
	total := uint32(0)
	for i := range v.tallies {
		v.tallies[i].count, total = total, total+v.tallies[i].count
	}
	v.sorted = slices.Grow(v.sorted[:0], len(v.lists))[:len(v.lists)]
	start := 0
	for row, end := range v.ends {
		for _, list := range v.lists[start:end] {
			v.sorted[v.tallies[list].count] = uint16(row)
			v.tallies[list].count++
		}
		start = end
	}
}

func (v *inverter) encode(c *chunk) {
	start := uint32(0)
	for stripe := range slices.Chunk(v.tallies, 1<<v.index.stripeBits) {
		v.buffer = v.buffer[:0]
		for _, t := range stripe {
			v.buffer = binary.AppendUvarint(v.buffer, uint64(t.count-start))
			last := uint16(0)
			for _, row := range v.sorted[start:t.count] {
				v.buffer, last = binary.AppendUvarint(v.buffer, uint64(row-last)), row
			}
			start = t.count
		}
		c.stripes = append(c.stripes, slices.Clone(v.buffer))
	}
}
