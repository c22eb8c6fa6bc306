package memory

import (
	"math"
	"math/bits"
)

const (
	blockRows = 1 << 16
	// denseSize is the length of a bit set, and so the number of rows from which one is the smaller.
	denseSize = blockRows / 16
	// With this many buckets, collisions add about a dozen rows a block to a list.
	maxBucketBits = 17
)

// A span is a stretch of postings.data.
type span struct{ from, to uint32 }

// postings holds the lists of the scopes and then of the buckets. A bucket's
// containers lie side by side, so a rare term is a few cache lines in all.
type postings struct {
	data   []uint16
	blocks uint32
	// starts has an entry for each block of each bucket, and a last one.
	starts []uint32
	// sizes counts each bucket's rows.
	sizes []uint32
}

func bucketsFor(rows int) int {
	return 1 << min(bits.Len(uint(rows))+6, maxBucketBits)
}

func (p *postings) bucket(t term) uint32 { return uint32(t) & uint32(len(p.sizes)-1) }

func (p *postings) span(bucket, block uint32) span {
	at := bucket*p.blocks + block
	return span{p.starts[at], p.starts[at+1]}
}

func (p *postings) whole(bucket uint32) span {
	return span{p.starts[bucket*p.blocks], p.starts[(bucket+1)*p.blocks]}
}

func (p *postings) container(s span) container { return p.data[s.from:s.to] }

// blockPostings is one block's containers, by bucket.
type blockPostings struct {
	starts []uint32
	data   []uint16
}

func (b *blockPostings) container(bucket uint32) container {
	return b.data[b.starts[bucket]:b.starts[bucket+1]]
}

// invert turns the buckets of each row into the rows of each bucket.
func invert(filed, ends []uint32, buckets int) blockPostings {
	const dense = math.MaxUint32
	next := make([]uint32, buckets)
	for _, bucket := range filed {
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
	for row, end := range ends {
		for _, bucket := range filed[start:end] {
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
