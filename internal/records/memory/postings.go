package memory

import (
	"math"
	"math/bits"
)

const (
	blockRows = 1 << 16
	// denseSize is the length of a bitset in uint16s. From this many rows on, a bitset is no
	// larger than an array of them.
	denseSize = blockRows / 16
	// A segment has at most 2^17 buckets, which is bigramBuckets for each of the 4,096 ASCII
	// bigrams that sixBitCode tells apart.
	maxBucketBits = 17
)

// A span is a range of postings.data.
type span struct{ from, to uint32 }

// postings holds all posting lists of a segment in one array: first those of the scopes, then
// those of the buckets. A bucket's containers lie side by side, so that reading a rare term
// touches only a few cache lines.
type postings struct {
	data   []uint16
	blocks uint32
	// starts[bucket*blocks+block] is where a container starts in data. One more entry ends the
	// last container.
	starts []uint32
	// sizes counts each bucket's rows.
	sizes []uint32
}

// bucketsFor returns a power of two that gives a small segment 64 to 128 buckets for each row.
// That is a judgement, from the several dozen terms that a row has.
func bucketsFor(rows int) int {
	return 1 << min(bits.Len(uint(rows))+6, maxBucketBits)
}

func (p *postings) bucket(t term) uint32 { return uint32(t) & uint32(len(p.sizes)-1) }

// span returns where a bucket's container for one block lies.
func (p *postings) span(bucket, block uint32) span {
	at := bucket*p.blocks + block
	return span{p.starts[at], p.starts[at+1]}
}

// allBlocks returns where all of a bucket's containers lie.
func (p *postings) allBlocks(bucket uint32) span {
	return span{p.starts[bucket*p.blocks], p.starts[(bucket+1)*p.blocks]}
}

func (p *postings) container(s span) container { return p.data[s.from:s.to] }

// blockPostings holds one block's containers, by bucket, until assemble joins the blocks.
type blockPostings struct {
	starts []uint32
	data   []uint16
}

func (b *blockPostings) container(bucket uint32) container {
	return b.data[b.starts[bucket]:b.starts[bucket+1]]
}

// invert turns the buckets of each row into the rows of each bucket, by a counting sort.
func invert(rowBuckets, rowEnds []uint32, buckets int) blockPostings {
	const dense = math.MaxUint32
	// next first counts each bucket's rows. It then holds where the bucket's next row goes, or
	// dense if its container is a bitset.
	next := make([]uint32, buckets)
	for _, bucket := range rowBuckets {
		next[bucket]++
	}
	b := blockPostings{starts: make([]uint32, buckets+1)}
	for bucket, count := range next {
		next[bucket], b.starts[bucket+1] = b.starts[bucket], b.starts[bucket]+min(count, denseSize)
		if count >= denseSize {
			next[bucket] = dense
		}
	}
	b.data = make([]uint16, b.starts[buckets])
	start := uint32(0)
	for row, end := range rowEnds {
		for _, bucket := range rowBuckets[start:end] {
			if at := next[bucket]; at == dense {
				b.container(bucket).bitset().add(uint16(row))
			} else {
				b.data[at], next[bucket] = uint16(row), at+1
			}
		}
		start = end
	}
	return b
}

// assemble copies the scopes' lists and the blocks' containers into p, ordered by bucket.
func (p *postings) assemble(scopeData []uint16, blocks []blockPostings) error {
	buckets, total := uint32(len(blocks[0].starts)-1), len(scopeData)
	for i := range blocks {
		total += len(blocks[i].data)
	}
	if uint64(total) > math.MaxUint32 {
		return ErrTooLarge
	}
	p.blocks = uint32(len(blocks))
	p.data = append(make([]uint16, 0, total), scopeData...)
	p.starts, p.sizes = make([]uint32, 0, buckets*p.blocks+1), make([]uint32, buckets)
	for bucket := range buckets {
		for i := range blocks {
			c := blocks[i].container(bucket)
			p.starts, p.data = append(p.starts, uint32(len(p.data))), append(p.data, c...)
			p.sizes[bucket] += uint32(c.rows())
		}
	}
	p.starts = append(p.starts, uint32(total))
	return nil
}
