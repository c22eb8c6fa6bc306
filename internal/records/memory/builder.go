package memory

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// ErrTooLarge says that a segment would be larger than its 32-bit offsets can address.
var ErrTooLarge = errors.New("the category has over 4 GiB of values, about 30 million records: use `engine: opensearch`")

// A builder collects rows in any order, and makes a segment of them.
type builder struct {
	seed uint64
	// chunks hold the bytes of the pending rows. For each there is its sort key, and then its storedRow.
	chunks  [][]byte
	pending []pendingRow
	// rowBytes is the total length of the stored rows.
	rowBytes int
	text     pageWriter
	// facetNumbers numbers the facets' keys from 1, in the order of facetKeys.
	facetNumbers map[string]uint32
	facetKeys    []string

	// These are reused from row to row.
	scratch, part []byte
	cells         []records.Cell
}

// A pendingRow is a row that has not been sorted and numbered yet. It holds no pointer, so that
// the garbage collector need not scan a million of them.
type pendingRow struct {
	keyPrefix   uint64 // the sort key's first eight bytes, which settle most comparisons
	contentHash uint64
	chunk       uint32
	// These are offsets in the chunk: of the sort key, the stored row and its end.
	at, rowAt, end uint32
}

func newBuilder(seed uint64) *builder {
	return &builder{seed: seed, facetNumbers: map[string]uint32{}, facetKeys: []string{""}}
}

func (b *builder) len() int { return len(b.pending) }

// contentHash hashes everything that a record holds.
func (b *builder) contentHash(rec *records.Record) uint64 {
	card := [...]string{rec.ID, rec.Title, rec.Subtitle, rec.Metadata, rec.Link}
	data := appendField(b.scratch[:0], rec.Rank[:])
	for _, values := range [...][]string{card[:], rec.Search, rec.Codes} {
		data = binary.AppendUvarint(data, uint64(len(values)))
		for _, value := range values {
			data = appendField(data, value)
		}
	}
	for _, cells := range [...][]records.Cell{rec.Facets, rec.LongText} {
		data = binary.AppendUvarint(data, uint64(len(cells)))
		for _, cell := range cells {
			data = appendField(appendField(data, cell.Column), cell.Value)
		}
	}
	b.scratch = data
	return xxh3.HashSeed(data, b.seed)
}

func (b *builder) add(rec *records.Record, hash uint64) {
	b.part = appendTextEntry(b.part[:0], rec)
	long := textEntry{fields(b.part)}
	key := appendSortKey(b.scratch[:0], rec, long)
	b.part = rec.AppendText(b.part[:0])
	b.addPending(appendBody(key, rec, b.part), len(key), long, rec.Facets, hash)
}

// copyLive adds the rows of a layer that have no tombstone, which is how segments are merged.
func (b *builder) copyLive(l layer) {
	for row := range uint32(l.len()) {
		if !l.tombstones.has(row) {
			key, r := l.appendOrder(b.scratch[:0], l.row(row)), l.row(row).rest()
			b.cells = l.facets.appendCells(b.cells[:0], r)
			b.addPending(append(key, r.body...), len(key), l.pages.entry(r.longText), b.cells, l.contentHashes[row])
		}
	}
}

// addPending adds a row. Its sort key is data[:rowAt], and its body is the rest of data.
func (b *builder) addPending(data []byte, rowAt int, long textEntry, facets []records.Cell, hash uint64) {
	var keyPrefix [8]byte
	copy(keyPrefix[:], data[:rowAt])
	b.part = b.text.add(b.part[:0], long)
	data = appendField(data, b.part)
	for _, facet := range facets {
		data = binary.AppendUvarint(data, uint64(b.facetNumber(facet)))
	}
	b.scratch = data

	last := len(b.chunks) - 1
	if last < 0 || len(data) > cap(b.chunks[last])-len(b.chunks[last]) {
		last++
		b.chunks = append(b.chunks, make([]byte, 0, max(len(data), nextChunkSize(last))))
	}
	at := len(b.chunks[last])
	b.chunks[last] = append(b.chunks[last], data...)
	b.rowBytes += len(data) - rowAt
	b.pending = append(b.pending, pendingRow{
		keyPrefix: binary.BigEndian.Uint64(keyPrefix[:]), contentHash: hash,
		chunk: uint32(last), at: uint32(at), rowAt: uint32(at + rowAt), end: uint32(at + len(data)),
	})
}

// nextChunkSize doubles from 4 KiB to 4 MiB, so that a small update allocates little.
func nextChunkSize(chunks int) int { return 4096 << min(chunks, 10) }

func (b *builder) facetNumber(facet records.Cell) uint32 {
	b.part = appendFacetKey(b.part[:0], facet.Column, facet.Value)
	number, known := b.facetNumbers[string(b.part)]
	if !known {
		key := string(b.part)
		number = uint32(len(b.facetKeys))
		b.facetNumbers[key], b.facetKeys = number, append(b.facetKeys, key)
	}
	return number
}

// build sorts the rows and indexes them. There must be at least one, and the builder cannot be
// used afterwards. It fails if ctx ends first.
func (b *builder) build(ctx context.Context) (*segment, error) {
	if uint64(b.rowBytes) > math.MaxUint32 {
		return nil, ErrTooLarge
	}
	b.sort(b.pending, runtime.GOMAXPROCS(0))
	// A row that the source gave twice is kept once, so that a content hash identifies one row.
	b.pending = slices.CompactFunc(b.pending, func(x, y pendingRow) bool { return x.contentHash == y.contentHash })
	s := &segment{seed: b.seed, pages: b.text.pages}
	b.layOut(s)
	b.chunks, b.facetNumbers = nil, nil

	var facetsErr error
	var others runner.Group
	others.Go(s.indexTypos)
	others.Go(func() {
		s.indexIDs()
		facetsErr = s.indexFacets(b.facetKeys)
	})
	err := cmp.Or(s.indexValues(ctx), s.indexLongText(ctx))
	others.Wait()
	if err := cmp.Or(err, facetsErr); err != nil {
		return nil, err
	}
	return s, nil
}

// layOut copies the sorted rows into the segment.
func (b *builder) layOut(s *segment) {
	rows := make([]byte, 0, b.rowBytes)
	s.offsets, s.contentHashes = make([]uint32, len(b.pending)+1), make([]uint64, len(b.pending))
	for row, d := range b.pending {
		rows = append(rows, b.chunks[d.chunk][d.rowAt:d.end]...)
		s.offsets[row+1], s.contentHashes[row] = uint32(len(rows)), d.contentHash
	}
	s.rows = fields(unsafe.String(&rows[0], len(rows))) // Nothing writes to rows from here on.
	heap.UseHugePages(rows)
	heap.UseHugePages(s.offsets)
}
