package gram

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/datadir"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// ErrTooLarge says that the lists would be longer than their 32-bit offsets can address.
var ErrTooLarge = errors.New("the index is too large")

// Source is the rows to index. Its functions are called from several goroutines.
type Source struct {
	Rows int
	// Size returns about how many bytes of text a row has. A row of size zero is left out.
	Size func(row uint32) int
	// Fill adds a row's text and keys to a document.
	Fill func(row uint32, d *Document)
	// Prose is set for long text, whose index has to be small and whose rows take long to check.
	Prose bool
}

// These constants are judgements.
const (
	// The sample has at most one row in eight, and at most this many rows and bytes.
	sampleShare, sampleRows, sampleBytes = 8, 1 << 13, 2 << 20
	// A very long row gives the sample only its start, so that there is room for others.
	sampleSymbolsOfRow = 16 << 10
	// Rows are inverted in chunks, which bounds a worker's memory. A chunk costs a byte for every list, so a large source has larger ones.
	chunkRows, leastChunkBytes, fewChunks = 1 << 16, 1 << 20, 64
	// A list is a bitset once that is about as small as its gaps, since a bitset is quicker to test.
	sparsestBitset = 8
)

// Build indexes a source. Its lists lie in scratch. It fails if ctx ends first.
func Build(ctx context.Context, scratch *datadir.Scratch, source Source) (Index, error) {
	size := measure(source)
	filled, bytes := size.filled, size.bytes
	if filled == 0 {
		return Index{}, nil
	}
	chunks := cut(source, max(leastChunkBytes, bytes/fewChunks))
	// Checking a row costs a cache miss or so, and then depends on its size.
	x := Index{rows: source.Rows, seed: rand.Uint64(), checkCost: 400 + 8*bytes/filled}
	sampled := sample(source, size)
	x.model = learn(sampled, float64(filled)/float64(source.Rows), source.Prose)
	scanner := newScanner(&x.model, sampled)
	if len(chunks) > fewChunks/8 {
		heap.Return() // The sample's automaton was as large as all that follows.
	}
	// About every other byte adds a row to a bucket. Long text has fuller buckets, so that its gaps take fewer bits.
	bucketRows := 64
	if source.Prose {
		bucketRows = 256
	}
	x.heads = make([]head, len(x.model.listed)+bytes/2/min(max(source.Rows/32, 8), bucketRows)+16)
	ranges := x.stripeRanges()
	x.stripes = make([][]byte, len(ranges)-1)
	heap.UseHugePages(x.model.edges)
	heap.UseHugePages(x.model.states)
	heap.UseHugePages(x.heads)

	runner.InParallel(ctx, len(chunks), func() func(int) {
		v := newInverter(&x, scanner, scratch)
		return func(i int) { v.invert(source, &chunks[i]) }
	})
	var tooLarge atomic.Bool
	runner.InParallel(ctx, len(x.stripes), func() func(int) {
		var buffer []byte
		return func(i int) {
			buffer = x.assemble(buffer[:0], x.heads[ranges[i]:ranges[i+1]], i, chunks)
			x.stripes[i] = scratch.Copy(buffer)
			if scratch == nil {
				heap.UseHugePages(x.stripes[i])
			}
			tooLarge.CompareAndSwap(false, uint64(len(buffer)) > math.MaxUint32)
		}
	})
	if tooLarge.Load() {
		return Index{}, ErrTooLarge
	}
	for i := range chunks {
		x.zones |= chunks[i].zones
	}
	return x, context.Cause(ctx)
}

// A chunk is the rows [from, to), and their part of each list.
type chunk struct {
	from, to uint32
	zones    Zone
	// stripes holds varints. For each list of a stripe there is its number of rows, and then the gaps between them.
	stripes [][]byte
}

// A sourceSize counts the rows that have text, their bytes, and those of their bytes that a sample may take.
type sourceSize struct{ filled, bytes, sampleable int }

func measure(source Source) (s sourceSize) {
	for row := range uint32(source.Rows) {
		size := source.Size(row)
		s = sourceSize{s.filled + min(size, 1), s.bytes + size, s.sampleable + min(size, sampleSymbolsOfRow)}
	}
	return s
}

// cut divides the rows into chunks.
func cut(source Source, chunkBytes int) (chunks []chunk) {
	inChunk := 0
	for row := range uint32(source.Rows) {
		if row == 0 || inChunk >= chunkBytes || row-chunks[len(chunks)-1].from == chunkRows {
			chunks, inChunk = append(chunks, chunk{from: row}), 0
		}
		chunks[len(chunks)-1].to, inChunk = row+1, inChunk+source.Size(row)
	}
	return chunks
}

// sample takes rows from all over the source. Its choice is random so as not to follow a pattern in the rows.
func sample(source Source, size sourceSize) (documents []Document) {
	filled, bytes := size.filled, size.sampleable
	stride, symbols := max(sampleShare, filled/sampleRows, bytes/sampleBytes), 0
	random := rand.New(rand.NewPCG(uint64(filled), uint64(bytes)))
	for row := uint32(0); int(row) < source.Rows && len(documents) < 2*sampleRows && symbols < 2*sampleBytes; row++ {
		if random.IntN(stride) > 0 || source.Size(row) == 0 {
			continue
		}
		var d Document
		source.Fill(row, &d)
		d.truncate(sampleSymbolsOfRow)
		documents, symbols = append(documents, d), symbols+len(d.symbols)
	}
	return documents
}

// assemble appends a stripe's lists, each joined from its parts in the chunks, and fills in their heads.
func (x *Index) assemble(dst []byte, heads []head, stripe int, chunks []chunk) []byte {
	parts := make([][]byte, len(chunks))
	for i := range chunks {
		parts[i], chunks[i].stripes[stripe] = chunks[i].stripes[stripe], nil
	}
	var rows []uint32
	for list := range heads {
		rows = rows[:0]
		for i, part := range parts {
			count, size := binary.Uvarint(part)
			part = part[size:]
			for row := chunks[i].from; count > 0; count-- {
				gap, size := uint64(part[0]), 1
				if gap > math.MaxInt8 {
					gap, size = binary.Uvarint(part)
				}
				row, part = row+uint32(gap), part[size:]
				rows = append(rows, row)
			}
			parts[i] = part
		}
		dst = posting.Append(dst, rows, x.rows, sparsestBitset)
		heads[list].end, heads[list].rows = uint32(len(dst)), uint32(len(rows))
	}
	return dst
}
