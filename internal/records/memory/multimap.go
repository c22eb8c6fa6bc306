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

// group ranges over pairs twice, to the end, and keeps their order within a key.
func group(keys int, pairs iter.Seq2[uint32, uint32]) multimap {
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

// scale maps a hash to [0, n) by its high bits.
func scale(hash uint64, n int) uint32 {
	high, _ := bits.Mul64(hash, uint64(n))
	return uint32(high)
}
