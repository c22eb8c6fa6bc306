package posting

import (
	"encoding/binary"
)

const blockRows = 32

// A block is some rows of a list, unpacked. Where the list ends early, the rest is larger than its last row.
type block [blockRows]uint32

// pack appends numbers of so many bits each, starting from the lowest bit of each byte.
func pack(dst []byte, numbers []uint32, width int) []byte {
	var pending uint64
	pendingBits := 0
	for _, n := range numbers {
		pending, pendingBits = pending|uint64(n)<<(pendingBits%64), pendingBits+width
		if pendingBits >= 32 {
			dst, pending, pendingBits = binary.LittleEndian.AppendUint32(dst, uint32(pending)), pending>>32, pendingBits-32
		}
	}
	for ; pendingBits > 0; pending, pendingBits = pending>>8, pendingBits-8 {
		dst = append(dst, byte(pending))
	}
	return dst
}

// A packedBlock is the most that unpacking reads: the widest gaps, and the rest of a load that starts in the last of them.
type packedBlock [128]byte

// unpack reads gaps of a width, and adds them up to the rows from first on.
func (b *block) unpack(gaps []byte, width int, first uint32) {
	if cap(gaps) >= len(packedBlock{}) {
		unpack(b, (*packedBlock)(gaps[:cap(gaps)]), width, first)
		return
	}
	var padded packedBlock
	copy(padded[:], gaps)
	unpack(b, &padded, width, first)
}

func unpackPlainly(b *block, gaps *packedBlock, width int, first uint32) {
	mask := uint32(1)<<width - 1
	for i := range b {
		bit := uint(i * width)
		b[i] = first + binary.LittleEndian.Uint32(gaps[bit/8:])>>(bit%8)&mask
		first = b[i] + 1
	}
}

// retainPlainly tests rows[tested:] up to the block's last row, and moves those that it has to rows[kept:]. It returns the new counts.
func retainPlainly(b *block, last uint32, rows []uint32, kept, tested int) (_, _ int) {
	for ; tested < len(rows) && rows[tested] <= last; tested++ {
		// This is a binary search with no branch to mispredict.
		row, at := rows[tested], uint32(0)
		for step := uint32(blockRows / 2); step > 0; step /= 2 {
			at += step & uint32(int32(b[(at+step-1)%blockRows]-row)>>31)
		}
		rows[kept] = row
		if b[at%blockRows] == row {
			kept++
		}
	}
	return kept, tested
}
