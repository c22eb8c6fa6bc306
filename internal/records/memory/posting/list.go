// Package posting stores sets of row numbers compactly, and intersects and unites them lazily.
//
// A stored list starts with a byte that names its form. A dense list is a bitset, with a bit for each row of the
// segment. Any other is packed: its rows are cut into blocks of 32, and each block stores how many rows it skips before
// each of its own, in as few bits as the largest of those gaps needs. The headers of all blocks come first:
//
//	rows      3 4 10 ... 291 | 1000 1900
//	headers   last row 291, width 4 | last row 1900, width 10
//	gaps      3 0 5 ...      | 708 899
//
// So a search finds a row's block by the headers alone, and unpacks only that one.
package posting

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/dowser-search/dowser/internal/runner/prefetch"
)

type form uint8

// The first two forms are stored. The others are made for one search.
const (
	bitset form = iota + 1
	packed
	everything
	intersection
	union
)

// MaxRows is the most rows that a segment may have. A wider gap would not fit in four bytes at every bit offset.
const MaxRows = 1 << 26

// A header has a block's last row above the width of its gaps.
type header uint32

const headerBytes, widthBits = 4, 5

func (h header) last() uint32 { return uint32(h >> widthBits) }
func (h header) width() int   { return int(h % (1 << widthBits)) }

func blocksFor(rows int) int { return (rows + blockRows - 1) / blockRows }

// Append appends a list of rows, which are ascending and below universe. It
// is a bitset if it has at least universe/sparsest rows.
func Append(dst []byte, rows []uint32, universe, sparsest int) []byte {
	switch {
	case len(rows) == 0:
		return dst
	case len(rows)*sparsest >= universe:
		dst, set := appendEmptyBitset(dst, universe)
		setBits(set, rows)
		return dst
	}
	return appendPacked(dst, rows)
}

func appendPacked(dst []byte, rows []uint32) []byte {
	dst = append(dst, byte(packed))
	headerAt, first := len(dst), uint32(0)
	dst = append(dst, make([]byte, blocksFor(len(rows))*headerBytes)...)
	for some := range slices.Chunk(rows, blockRows) {
		var gaps block
		var allBits uint32
		for i, row := range some {
			gaps[i], first = row-first, row+1
			allBits |= gaps[i]
		}
		width := bits.Len32(allBits)
		binary.LittleEndian.PutUint32(dst[headerAt:], (first-1)<<widthBits|uint32(width))
		dst, headerAt = pack(dst, gaps[:len(some)], width), headerAt+headerBytes
	}
	return dst
}

// A place is a block of a packed list.
type place struct {
	// number counts the blocks before it, and offset their gaps' bytes.
	number, offset uint32
	// first is the first row that it may hold.
	first uint32
}

// A reader reads a packed list from its start to its end. Each call must ask for later rows than the one before.
type reader struct {
	headers, gaps []byte
	rows          int
	*place
}

// appendRows appends the rows of a stored list that lie in a window, and returns where it stopped.
func (s *Set) appendRows(dst []uint32, w window) (_ []uint32, to uint32) {
	if form(s.data[0]) == bitset {
		return appendBits(dst, s.data[1:], w)
	}
	r := s.reader()
	return r.appendRows(dst, w)
}

// retain keeps the rows that a stored list holds.
func (s *Set) retain(rows []uint32) []uint32 {
	if form(s.data[0]) == bitset {
		return retainBits(rows, s.data[1:])
	}
	r := s.reader()
	return r.retain(rows)
}

func (s *Set) reader() reader {
	end := 1 + blocksFor(s.size)*headerBytes
	return reader{s.data[1:end], s.data[end:], s.size, &s.place}
}

// seek moves on to the first block that has this row or a later one, if there is one.
func (r *reader) seek(row uint32) (_ header, found bool) {
	p := *r.place
	for rest := r.headers[p.number*headerBytes:]; len(rest) >= headerBytes; rest = rest[headerBytes:] {
		h := header(binary.LittleEndian.Uint32(rest))
		if h.last() >= row {
			*r.place = p
			return h, true
		}
		p = place{p.number + 1, p.offset + uint32(h.width())*blockRows/8, h.last() + 1}
	}
	*r.place = p
	return 0, false
}

// appendRows appends the list's rows in a window, and returns where it stopped.
func (r *reader) appendRows(dst []uint32, w window) (_ []uint32, to uint32) {
	for start := len(dst); w.from < w.to; {
		h, found := r.seek(w.from)
		if !found {
			break
		}
		if len(dst)-start >= w.enough {
			return dst, w.from
		}
		dst = slices.Grow(dst, blockRows)
		b := (*block)(dst[len(dst):][:blockRows])
		b.unpack(r.gaps[r.offset:], h.width(), r.first)
		rows := b[:min(blockRows, r.rows-int(r.number)*blockRows)]
		if rows[0] < w.from || h.last() >= w.to {
			rows = append(b[:0], rows[countBelow(rows, w.from):countBelow(rows, w.to)]...)
		}
		dst, w.from = dst[:len(dst)+len(rows)], h.last()+1
	}
	return dst, w.to
}

func countBelow(rows []uint32, row uint32) int {
	count, _ := slices.BinarySearch(rows, row)
	return count
}

// retain keeps the rows that the list holds.
func (r *reader) retain(rows []uint32) []uint32 {
	r.prefetchBlocksOf(rows)
	var b block
	kept := 0
	for tested := 0; tested < len(rows); {
		h, found := r.seek(rows[tested])
		if !found {
			break
		}
		b.unpack(r.gaps[r.offset:], h.width(), r.first)
		kept, tested = retain(&b, h.last(), rows, kept, tested)
	}
	return rows[:kept]
}

// prefetchBlocksOf helps where most blocks will be skipped. Otherwise the processor reads ahead by itself.
func (r reader) prefetchBlocksOf(rows []uint32) {
	const blocksForEachRow, fewBlocks = 2, 16
	if blocks := blocksFor(r.rows); blocks < blocksForEachRow*len(rows) || blocks <= fewBlocks {
		return
	}
	start := *r.place
	for _, row := range rows {
		if h, found := r.seek(row); found {
			prefetch.Slice(r.gaps[r.offset:min(int(r.offset)+h.width()*blockRows/8, len(r.gaps))])
		}
	}
	*r.place = start
}
