package memory

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A container is one list's rows within one block: their sorted 16-bit
// numbers or, if it has denseSize elements, a bitset.
type container []uint16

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

// bitset views a dense container a word at a time, which is four times as fast to combine.
func (c container) bitset() *bitset { return (*bitset)(unsafe.Pointer((*[denseSize]uint16)(c))) }

func (b *bitset) add(row uint16)     { b[row/64] |= 1 << (row % 64) }
func (b *bitset) bit(row uint16) int { return int(b[row/64] >> (row % 64) & 1) }

// appendRows appends the rows in the words from first up to end.
func (b *bitset) appendRows(dst []uint16, first, end int) []uint16 {
	for i := first; i < end; i++ {
		for word := b[i]; word != 0; word &= word - 1 {
			dst = append(dst, uint16(i*64+bits.TrailingZeros64(word)))
		}
	}
	return dst
}

// paint adds a container's rows within a window, and perhaps others in the same words.
func (b *bitset) paint(c container, within window) {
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

// erase empties a set that holds only these rows, which lie in the window.
func (b *bitset) erase(rows []uint16, within window) {
	if first, end := within.words(); end-first < 8*len(rows) {
		clear(b[first:end])
		return
	}
	for _, row := range rows {
		b[row/64] = 0
	}
}

// keep drops the rows that b lacks. It does not branch, as any share of them may stay.
func (b *bitset) keep(rows []uint16) []uint16 {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += b.bit(row)
	}
	return rows[:kept]
}

// appendHeld appends the rows that b holds, which should be few.
func (b *bitset) appendHeld(dst, rows []uint16) []uint16 {
	for _, row := range rows {
		if b.bit(row) != 0 {
			dst = append(dst, row)
		}
	}
	return dst
}

// keep drops the rows that a sparse container lacks. It searches for several
// in step and without branches, so that their cache misses overlap.
func (c container) keep(rows []uint16) []uint16 {
	kept := rows[:0]
	var below [16]int
	for some := range slices.Chunk(rows, len(below)) {
		clear(below[:])
		for n := len(c); n > 1; n -= n / 2 {
			for i, row := range some {
				below[i] += n / 2 & allIfLess(int(c[below[i]+n/2]), int(row)+1)
			}
		}
		for i, row := range some {
			if c[below[i]] == row {
				kept = append(kept, row)
			}
		}
	}
	return kept
}

// from returns a sparse container's rows from this one on.
func (c container) from(row uint16) container {
	if len(c) == 0 || c[0] >= row {
		return c
	}
	below := 0
	for n := len(c); n > 1; n -= n / 2 {
		below += n / 2 & allIfLess(int(c[below+n/2]), int(row))
	}
	return c[below+1:]
}

func allIfLess(a, b int) int { return (a - b) >> 31 }

// within returns a sparse container's rows in a window, and perhaps one more.
func (c container) within(w window) container {
	c = c.from(w.first)
	return c[:min(len(c)-len(c.from(w.last))+1, len(c))]
}

// A window is the rows of a block from first to last.
type window struct{ first, last uint16 }

func (w window) words() (first, end int) { return int(w.first / 64), int(w.last/64) + 1 }

// share is how many of a block's rows would lie in the window, if they were spread evenly.
func (w window) share(rows int) int {
	return int(int64(rows) * (int64(w.last-w.first) + 1) / blockRows)
}
