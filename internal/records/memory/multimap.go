package memory

import (
	"iter"
	"math/bits"
)

// A multimap lists values under keys that count from zero, in two flat arrays.
type multimap struct {
	starts []uint32
	values []uint32
}

// newMultimap groups pairs by key with a counting sort, which keeps their order within a key. It
// ranges over pairs twice, and never stops early.
func newMultimap(keys int, pairs iter.Seq2[uint32, uint32]) multimap {
	// The counts are stored two places up. After summing, next[key+1] is where the key's values
	// start, and after filling it is where they end, so that next[key] is then their start.
	next := make([]uint32, keys+2)
	for key := range pairs {
		next[key+2]++
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	values := make([]uint32, next[keys+1])
	for key, value := range pairs {
		values[next[key+1]] = value
		next[key+1]++
	}
	return multimap{next[:keys+1], values}
}

func (m multimap) keys() int               { return len(m.starts) - 1 }
func (m multimap) get(key uint32) []uint32 { return m.values[m.starts[key]:m.starts[key+1]] }

// hashToRange maps a hash to [0, n) by its high bits, with a multiplication instead of a division.
func hashToRange(hash uint64, n int) uint32 {
	high, _ := bits.Mul64(hash, uint64(n))
	return uint32(high)
}
