package index

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// A stemTable gives a known word's stem with one cache miss, where a binary search of the vocabulary takes
// several. It is a hash table with open addressing, and knows a word only by its 64-bit hash.
type stemTable []knownWord

// The zero value is a free slot.
type knownWord struct {
	hash uint64
	stem key
}

func newStemTable(v *vocabulary) stemTable {
	t := make(stemTable, v.len()*3/2+1)
	for i := range v.len() {
		hash := wordHash(v.text(i))
		if slot := t.slot(hash); slot.hash == 0 {
			*slot = knownWord{hash, v.stems[i]}
		}
	}
	return t
}

func wordHash(folded string) uint64 { return xxh3.HashString(folded) | 1 }

func (t stemTable) home(hash uint64) int {
	at, _ := bits.Mul64(hash, uint64(len(t)))
	return int(at)
}

// slot returns the slot that holds a word, or else the one in which it belongs.
func (t stemTable) slot(hash uint64) *knownWord {
	at := t.home(hash)
	for t[at].hash != hash && t[at].hash != 0 {
		if at++; at == len(t) {
			at = 0
		}
	}
	return &t[at]
}
