package memory

import "sync/atomic"

// A bloomFilter knows every term of a segment, so that most searches with no match end before a
// posting list is read. A term's three bits lie in one word, so a lookup costs one cache miss.
type bloomFilter []uint64

// newBloomFilter allows 32 bits for each row, and 512 more for each of the first 8,192, most of
// whose terms are new. The sizes are a judgement.
func newBloomFilter(rows int) bloomFilter { return make(bloomFilter, rows/2+8*min(rows, 8192)+8) }

// locate returns t's word, which its top bits choose, and its three bits in that word, which three
// six-bit fields from the middle of t choose.
func (f bloomFilter) locate(t term) (word *uint64, bits uint64) {
	return &f[hashToRange(uint64(t), len(f))], 1<<(t>>20&63) | 1<<(t>>26&63) | 1<<(t>>32&63)
}

// add may be called from several goroutines.
func (f bloomFilter) add(t term) {
	if word, bits := f.locate(t); atomic.LoadUint64(word)&bits != bits {
		atomic.OrUint64(word, bits)
	}
}

func (f bloomFilter) mayHold(t term) bool {
	word, bits := f.locate(t)
	return *word&bits == bits
}
