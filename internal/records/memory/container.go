package memory

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A container holds the rows that one posting list has in one block. A sparse container is their
// sorted 16-bit numbers. One of exactly denseSize elements is dense, and is a bitset.
type container []uint16

// A bitset has a bit for each row of a block.
type bitset [blockRows / 64]uint64

func (c container) dense() bool { return len(c) == denseSize }

func (c container) rows() int {
	if c.dense() {
		return rowSet(c.bitset()[:]).count()
	}
	return len(c)
}

func (c container) has(row uint16) bool {
	if c.dense() {
		return c.bitset().bit(row) != 0
	}
	rest := c.from(row)
	return len(rest) > 0 && rest[0] == row
}

// bitset views a dense container as 64-bit words, so that one operation combines 64 rows instead
// of 16.
//
// A container is only aligned to two bytes, so the words may be unaligned. That is safe on amd64
// and arm64, for which Dowser is released, but not on processors that trap unaligned loads. Byte
// order does not matter, as dense containers are also written through this view.
func (c container) bitset() *bitset { return (*bitset)(unsafe.Pointer((*[denseSize]uint16)(c))) }

func (b *bitset) add(row uint16)     { b[row/64] |= 1 << (row % 64) }
func (b *bitset) bit(row uint16) int { return int(b[row/64] >> (row % 64) & 1) }

// appendRows appends the rows in the words b[first:end]. Each turn of the inner loop takes the
// lowest set bit of a word, and clears it.
func (b *bitset) appendRows(dst []uint16, first, end int) []uint16 {
	for i := first; i < end; i++ {
		for word := b[i]; word != 0; word &= word - 1 {
			dst = append(dst, uint16(i*64+bits.TrailingZeros64(word)))
		}
	}
	return dst
}

// addContainer adds to b the rows of c that lie within a window. A dense container is copied by
// whole words, so it may add rows just outside the window too.
func (b *bitset) addContainer(c container, within window) {
	if c.dense() {
		first, end := within.words()
		words := b[first:end]
		for i, word := range c.bitset()[first:end] {
			words[i] |= word
		}
		return
	}
	for _, row := range c.from(within.first) {
		if row > within.last {
			return
		}
		b.add(row)
	}
}

// clearRows empties a bitset that holds only these rows, which lie within the window. It clears
// either the whole window or each row's word, whichever is less work, on the judgement that
// clearing eight words in a run costs as much as one on its own.
func (b *bitset) clearRows(rows []uint16, within window) {
	if first, end := within.words(); end-first < 8*len(rows) {
		clear(b[first:end])
		return
	}
	for _, row := range rows {
		b[row/64] = 0
	}
}

// retain keeps the rows that b holds, in place. It has no branch, because whether a row stays is
// unpredictable.
func (b *bitset) retain(rows []uint16) []uint16 {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += b.bit(row)
	}
	return rows[:kept]
}

// appendCommon appends the rows that b holds. Its branch is cheap where few of them are.
func (b *bitset) appendCommon(dst, rows []uint16) []uint16 {
	for _, row := range rows {
		if b.bit(row) != 0 {
			dst = append(dst, row)
		}
	}
	return dst
}

// retain keeps the rows that a sparse container holds, in place. It runs the binary searches of 16
// rows in lockstep and without branches, so that their cache misses overlap.
func (c container) retain(rows []uint16) []uint16 {
	kept := rows[:0]
	// below[i] ends as the position of the last element that is not above batch[i], or 0.
	var below [16]int
	for batch := range slices.Chunk(rows, len(below)) {
		clear(below[:])
		for n := len(c); n > 1; n -= n / 2 {
			for i, row := range batch {
				below[i] += n / 2 & maskIfLess(int(c[below[i]+n/2]), int(row)+1)
			}
		}
		for i, row := range batch {
			if c[below[i]] == row {
				kept = append(kept, row)
			}
		}
	}
	return kept
}

// from returns a sparse container's rows from this one on, by a binary search without branches.
func (c container) from(row uint16) container {
	if len(c) == 0 || c[0] >= row {
		return c
	}
	below := 0
	for n := len(c); n > 1; n -= n / 2 {
		below += n / 2 & maskIfLess(int(c[below+n/2]), int(row))
	}
	return c[below+1:]
}

// maskIfLess returns all ones if a < b, and otherwise zero, by spreading the sign bit of their
// difference. Both must be below 2^31.
func maskIfLess(a, b int) int { return (a - b) >> 31 }

// within returns a sparse container's rows in a window, and perhaps the first row after it.
func (c container) within(w window) container {
	c = c.from(w.first)
	return c[:min(len(c)-len(c.from(w.last))+1, len(c))]
}

// A window is the rows of a block from first to last, inclusive.
type window struct{ first, last uint16 }

// words returns the range of a bitset's words that covers the window.
func (w window) words() (first, end int) { return int(w.first / 64), int(w.last/64) + 1 }

// expectedRows returns how many of a container's rows would lie in the window, if they were spread
// evenly over the block.
func (w window) expectedRows(rows int) int {
	return int(int64(rows) * (int64(w.last-w.first) + 1) / blockRows)
}
