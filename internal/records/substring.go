package records

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// indexLong is strings.Index for long text and a needle that is not empty. That function tries one
// position at a time once the needle's first byte has proved common, as any letter is in prose.
// This one tries eight at a time, by three of the needle's bytes.
func indexLong(text, needle string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	middle, last := len(needle)/2, len(needle)-1
	a, b, c := ones*uint64(needle[0]), ones*uint64(needle[middle]), ones*uint64(needle[last])
	bytes, at := unsafe.Slice(unsafe.StringData(text), len(text)), 0 // They are only read.
	for ; at+last+8 <= len(bytes); at += 8 {
		window := bytes[at : at+last+8]
		// A byte of differs is zero where all three agree, and the next line sets the high bit of each such byte.
		// It may set some others too.
		differs := (binary.LittleEndian.Uint64(window) ^ a) | (binary.LittleEndian.Uint64(window[middle:]) ^ b) | (binary.LittleEndian.Uint64(window[last:]) ^ c)
		for agree := (differs - ones) &^ differs & highBits; agree != 0; agree &= agree - 1 {
			if found := at + bits.TrailingZeros64(agree)/8; strings.HasPrefix(text[found:], needle) {
				return found
			}
		}
	}
	if rest := strings.Index(text[at:], needle); rest >= 0 {
		return at + rest
	}
	return -1
}
