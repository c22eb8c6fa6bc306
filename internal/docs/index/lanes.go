package index

import (
	"math"
	"math/bits"
)

// lanes holds a 16-bit number for each section, four to a word, so that one
// machine operation works on four sections.
type lanes []uint64

const (
	laneOnes = 0x0001_0001_0001_0001
	// maxScore leaves each lane's top bit clear, for next to compare with.
	maxScore = 1<<15 - 1
)

// newLanes rounds up to four words, the stride of addDense.
func newLanes(n int) lanes { return make(lanes, (n+15)/16*4) }

func (l lanes) at(i uint32) uint32 { return uint32(uint16(l[i/4] >> (i % 4 * 16))) }

func (l lanes) add(i, n uint32) { l[i/4] += uint64(n) << (i % 4 * 16) }

// A gain scales impacts into scores: impact * times >> shift.
type gain struct {
	times uint8
	shift uint8
}

func (g gain) of(i impact) uint32 { return uint32(i) * uint32(g.times) >> (g.shift & 15) }

func (l lanes) addSparse(ids []uint32, impacts []impact, g gain) {
	impacts = impacts[:len(ids)]
	for i, id := range ids {
		l.add(id, g.of(impacts[i]))
	}
}

// addFlat gives every section that matches the full impact.
func (l lanes) addFlat(ids []uint32, impacts []impact, g gain) {
	for i, id := range ids {
		if impacts[i].matches() {
			l.add(id, g.of(math.MaxUint8))
		}
	}
}

// addDense is addSparse for a list that has been spread into lanes.
// Both factors are bytes, so no product spills into the next lane.
func (l lanes) addDense(impacts lanes, g gain) {
	times, shift := uint64(g.times), g.shift&15
	keep := uint64(0xffff>>shift) * laneOnes
	for i := 0; i+4 <= len(l); i += 4 {
		to, from := (*[4]uint64)(l[i:i+4]), (*[4]uint64)(impacts[i:i+4])
		to[0] += from[0] * times >> shift & keep
		to[1] += from[1] * times >> shift & keep
		to[2] += from[2] * times >> shift & keep
		to[3] += from[3] * times >> shift & keep
	}
}

// next returns the first lane from start on that is above floor; or end, if none is before that.
// Adding lift carries into a lane's top bit just where the lane is above floor.
func (l lanes) next(start, end, floor uint32) uint32 {
	lift := uint64(maxScore-min(floor, maxScore)) * laneOnes
	tops := uint64(0x8000*laneOnes) << (start % 4 * 16)
	for word := start / 4; word*4 < end; word++ {
		if above := (l[word] + lift) & tops; above != 0 {
			return min(end, word*4+uint32(bits.TrailingZeros64(above))/16)
		}
		tops = 0x8000 * laneOnes
	}
	return end
}
