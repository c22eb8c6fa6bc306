package memory

// A bloomFilter knows a set of hashes, and a few others by mistake. A hash's three bits lie in one
// word, so a lookup costs one cache miss.
type bloomFilter []uint64

// newBloomFilter allows 16 bits for each hash, which makes under one mistake in a hundred.
func newBloomFilter(hashes int) bloomFilter { return make(bloomFilter, hashes/4+1) }

// locate returns a hash's word, which its top bits choose, and its three bits in that word, which
// three six-bit fields from its middle choose.
func (f bloomFilter) locate(hash uint64) (word *uint64, bits uint64) {
	return &f[hashToRange(hash, len(f))], 1<<(hash>>20&63) | 1<<(hash>>26&63) | 1<<(hash>>32&63)
}

func (f bloomFilter) add(hash uint64) {
	word, bits := f.locate(hash)
	*word |= bits
}

func (f bloomFilter) mayHold(hash uint64) bool {
	word, bits := f.locate(hash)
	return *word&bits == bits
}
