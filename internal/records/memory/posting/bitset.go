package posting

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// appendEmptyBitset rounds the bitset up to whole 64-bit words, which is how it is read.
func appendEmptyBitset(dst []byte, universe int) (all, set []byte) {
	size := (universe + 63) / 64 * 8
	all = append(append(dst, byte(bitset)), make([]byte, size)...)
	return all, all[len(all)-size:]
}

func setBits(set []byte, rows []uint32) {
	for _, row := range rows {
		set[row/8] |= 1 << (row % 8)
	}
}

// appendBits appends the rows of a window whose bit is set, and returns where it stopped.
func appendBits(dst []uint32, set []byte, w window) (_ []uint32, to uint32) {
	start := len(dst)
	for first := w.from &^ 63; first < w.to; first += 64 {
		if len(dst)-start >= w.enough {
			return dst, first
		}
		word := binary.LittleEndian.Uint64(set[first/8:])
		if first < w.from {
			word &= math.MaxUint64 << (w.from - first)
		}
		if w.to-first < 64 {
			word &= 1<<(w.to-first) - 1
		}
		for ; word != 0; word &= word - 1 {
			dst = append(dst, first+uint32(bits.TrailingZeros64(word)))
		}
	}
	return dst, w.to
}

// retainBits keeps the rows whose bit is set. It has no branch, so that its cache misses overlap.
func retainBits(rows []uint32, set []byte) []uint32 {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += int(set[row/8] >> (row % 8) & 1)
	}
	return rows[:kept]
}
