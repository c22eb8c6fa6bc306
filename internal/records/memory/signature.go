package memory

import (
	"math/bits"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A signature is a Bloom filter of the pairs and triples of neighbouring characters in some text. It sees only
// letters and digits, so a value has the same one as its variants do. Text that contains other text has all of its bits.
type signature [widestSignature / 64]uint64

const widestSignature = 512

// signatureWidth returns how many bits suit rows that have this much text. About a third of them will be set.
func signatureWidth(textBytes int) int { return min(max(textBytes*5/2, 64), widestSignature) }

// add sets the bits of a needle, or of one value of a row.
func (s *signature) add(text string, width int) {
	var last, beforeLast uint64
	for _, r := range text {
		if !fold.InCode(r) {
			continue
		}
		pair := last<<21 | uint64(r)
		if last != 0 {
			s.set(pair, width)
		}
		if beforeLast != 0 {
			s.set(beforeLast<<42|pair, width)
		}
		beforeLast, last = last, uint64(r)
	}
}

func (s *signature) set(gram uint64, width int) {
	hash := gram * fibonacci
	bit := hashToRange((hash^hash>>32)*fibonacci, width)
	s[bit/64%uint32(len(s))] |= 1 << (bit % 64)
}

// fibonacci is 2^64 over the golden ratio. Multiplying by it spreads a number's bits upwards.
const fibonacci = 0x9e3779b97f4a7c15

// addWord sets the bits that a row has if its values hold a word, in whichever spelling.
func (s *signature) addWord(w *records.Word, width int) {
	var common signature
	for i := range w.Spellings {
		var spelt signature
		spelt.add(w.Spellings[i].Text, width)
		for at := range common {
			if i > 0 {
				spelt[at] &= common[at]
			}
			common[at] = spelt[at]
		}
	}
	for at := range s {
		s[at] |= common[at]
	}
}

// bits yields the positions of the bits that are set.
func (s *signature) bits(yield func(int) bool) {
	for at, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*at + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
