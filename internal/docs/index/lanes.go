package index

// lanes holds a 16-bit number for each section, four to a word, so that one
// machine operation works on four sections.
type lanes []uint64

const (
	laneOnes = 0x0001_0001_0001_0001
	// maxScore leaves each lane's top bit clear, for next to compare with.
	maxScore = 1<<15 - 1
)

// newLanes rounds up to four words, the stride of the loops below.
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

// next returns the first word, from word on, that has a lane above floor; or len(l).
func (l lanes) next(word int, floor uint32) int {
	const tops = 0x8000 * laneOnes
	lift := uint64(maxScore-floor) * laneOnes
	for ; word+4 <= len(l); word += 4 {
		w := (*[4]uint64)(l[word : word+4])
		if ((w[0]+lift)|(w[1]+lift)|(w[2]+lift)|(w[3]+lift))&tops != 0 {
			break
		}
	}
	for word < len(l) && (l[word]+lift)&tops == 0 {
		word++
	}
	return word
}

func (l lanes) max() (most uint32) {
	for word := l.next(0, 0); word < len(l); word = l.next(word+1, most) {
		i := uint32(word) * 4
		most = max(most, l.at(i), l.at(i+1), l.at(i+2), l.at(i+3))
	}
	return most
}
