package memory

import "sync/atomic"

// A filter is a Bloom filter whose three bits for a term share a word.
type filter []uint64

// newFilter gives the first rows more room, since most of their terms are new.
func newFilter(rows int) filter { return make(filter, rows/2+8*min(rows, 8192)+8) }

func (f filter) place(t term) (word *uint64, bits uint64) {
	return &f[scale(uint64(t), len(f))], 1<<(t>>20&63) | 1<<(t>>26&63) | 1<<(t>>32&63)
}

// add may be called from several goroutines.
func (f filter) add(t term) {
	if word, bits := f.place(t); atomic.LoadUint64(word)&bits != bits {
		atomic.OrUint64(word, bits)
	}
}

func (f filter) mayHold(t term) bool {
	word, bits := f.place(t)
	return *word&bits == bits
}
