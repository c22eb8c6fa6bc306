package records

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// indexLong is strings.Index for long text and a needle that is not empty. That function tries one
// position at a time once the needle's first byte has proved common, as any letter is in prose.
// This one tries a block of positions at a time, by three of the needle's bytes.
func indexLong(text, needle string) int {
	bytes := unsafe.Slice(unsafe.StringData(text), len(text)) // They are only read.
	middle, last := len(needle)/2, len(needle)-1
	first, second, third := ones*uint64(needle[0]), ones*uint64(needle[middle]), ones*uint64(needle[last])
	at := 0
	for ; at+last+len(block{}) <= len(bytes); at += len(block{}) {
		a, b, c := (*block)(bytes[at:]), (*block)(bytes[at+middle:]), (*block)(bytes[at+last:])
		// Each of these has a zero byte where all three agree.
		w0 := (a.word(0) ^ first) | (b.word(0) ^ second) | (c.word(0) ^ third)
		w1 := (a.word(1) ^ first) | (b.word(1) ^ second) | (c.word(1) ^ third)
		w2 := (a.word(2) ^ first) | (b.word(2) ^ second) | (c.word(2) ^ third)
		w3 := (a.word(3) ^ first) | (b.word(3) ^ second) | (c.word(3) ^ third)
		if zeroBytes(w0)|zeroBytes(w1)|zeroBytes(w2)|zeroBytes(w3) == 0 {
			continue
		}
		for i, word := range [...]uint64{w0, w1, w2, w3} {
			for agree := zeroBytes(word); agree != 0; agree &= agree - 1 {
				if found := at + 8*i + bits.TrailingZeros64(agree)/8; strings.HasPrefix(text[found:], needle) {
					return found
				}
			}
		}
	}
	if rest := strings.Index(text[at:], needle); rest >= 0 {
		return at + rest
	}
	return -1
}

type block [32]byte

func (b *block) word(i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }

// ones has 1 in each byte.
const ones = 0x0101010101010101

// zeroBytes sets the high bit of each byte of word that is zero, and perhaps of some above those.
func zeroBytes(word uint64) uint64 { return (word - ones) &^ word & (ones << 7) }
