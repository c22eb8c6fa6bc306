package memory

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dowser-search/dowser/internal/codec"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// A build of this many bytes leaves enough garbage to be worth returning to the operating system
// at once. The number is a judgement.
const largeBuild = 8 << 20

var errTooManyRows = fmt.Errorf("the category has over %d rows, which is the most for one process: use `engine: opensearch`", posting.MaxRows)

// A builder collects rows in any order, and makes a segment of them. It must be closed.
type builder struct {
	seed         uint64
	tenantColumn string
	sorter       sorter
	// These count the rows that were added, their bytes, and how many of those are folded values and long text.
	rows, rowBytes, textBytes, longTextBytes int
	// facetNumbers numbers the facets' keys from 1, in the order of facetKeys.
	facetNumbers map[string]uint32
	facetKeys    []string

	// These are reused from row to row.
	key, stored, part, long []byte
	cells                   []records.Cell
}

func (x *Index) newBuilder() *builder {
	return &builder{seed: x.seed, tenantColumn: x.tenantColumn, sorter: newSorter(x.folder), facetNumbers: map[string]uint32{}, facetKeys: []string{""}}
}

func (b *builder) close() { b.sorter.close() }

// contentHash hashes everything that a record holds.
func (b *builder) contentHash(rec *records.Record) uint64 {
	card := [...]string{rec.ID, rec.Title, rec.Subtitle, rec.Metadata, rec.Link}
	data := appendField(b.part[:0], rec.Rank[:])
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
	b.part = data
	return xxh3.HashSeed(data, b.seed)
}

func (b *builder) add(rec *records.Record, hash uint64) {
	b.long = appendTextEntry(b.long[:0], rec)
	long := textEntry{fields(codec.View(b.long))}
	b.key, b.part = rec.AppendSortKey(b.key[:0], long.tiebreak()), rec.AppendText(b.part[:0])
	b.stored = appendBody(b.stored[:0], rec, b.part)
	b.finishRow(rec.Facets, long, hash)
}

// copyLive adds the rows of a layer that have no tombstone, which is how segments are merged.
func (b *builder) copyLive(l layer) {
	for row := range uint32(l.len()) {
		if !l.tombstones.has(row) {
			r := l.row(row).rest()
			b.key, b.stored = l.row(row).appendSortKey(b.key[:0]), append(b.stored[:0], r.body...)
			b.cells = l.facets.appendCells(b.cells[:0], r)
			b.finishRow(b.cells, r.longText, l.contentHashes[row])
		}
	}
}

// finishRow adds the row whose sort key is in b.key, and whose body is in b.stored.
func (b *builder) finishRow(facets []records.Cell, long textEntry, hash uint64) {
	numbers, encoded := make([]uint32, 0, 16), make([]byte, 0, 64)
	for _, facet := range facets {
		numbers = append(numbers, b.facetNumber(facet))
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		encoded = binary.AppendUvarint(encoded, uint64(number))
	}
	b.textBytes += len(storedRow{fields(codec.View(b.stored))}.text())
	b.stored = append(appendField(b.stored, encoded), long.fields...)
	b.sorter.add(b.key, hash, b.stored)
	b.rows, b.rowBytes, b.longTextBytes = b.rows+1, b.rowBytes+len(b.stored), b.longTextBytes+len(long.fields)
}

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
	if b.rows > posting.MaxRows {
		return nil, errTooManyRows
	}
	s := &segment{seed: b.seed, longTextBytes: b.longTextBytes}
	b.layOut(s)
	b.facetNumbers = nil
	if b.rowBytes >= largeBuild {
		defer heap.Spare()()
		heap.Return()       // This frees what the sort left behind.
		defer heap.Return() // This frees what indexing leaves, before a mapped segment comes into memory.
	}

	scratch := b.sorter.scratch
	var facetsErr error
	var others runner.Group
	defer others.Wait() // They read the scratch, which must not be closed under them, even by a panic.
	others.Go(func() {
		s.indexIDs()
		facets := s.rowsByFacet(len(b.facetKeys))
		facetsErr = s.indexFacets(b.facetKeys, facets)
		if facetsErr == nil {
			s.indexTenants(b.tenantColumn, facets, signatureWidth(b.textBytes/s.len()))
		}
		s.indexTypos()
	})
	err := cmp.Or(s.indexValues(ctx, scratch), s.indexLongText(ctx, scratch))
	others.Wait()
	if err := cmp.Or(err, facetsErr); err != nil {
		return nil, err
	}
	if scratch != nil {
		return s.movedTo(b.sorter.folder)
	}
	return s, nil
}

// layOut copies the sorted rows into the segment. A row that the source gave twice is kept once, so that a content hash identifies one row.
func (b *builder) layOut(s *segment) {
	s.offsets, s.contentHashes = make([]uint64, 1, b.rows+1), make([]uint64, 0, b.rows)
	rows := b.sorter.scratch.Join(b.rowBytes, func(yield func([]byte) bool) {
		var block []byte
		for r := range b.sorter.sorted {
			if last := s.len() - 1; last >= 0 && r.hash() == s.contentHashes[last] {
				continue
			}
			s.offsets, s.contentHashes = append(s.offsets, s.offsets[s.len()]+uint64(len(r.stored))), append(s.contentHashes, r.hash())
			block = append(block, r.stored...)
			if len(block) >= blockBytes {
				yield(block)
				block = block[:0]
			}
		}
		yield(block)
	})
	s.rows = fields(codec.View(rows))
	if b.sorter.scratch == nil {
		heap.UseHugePages(rows)
		heap.UseHugePages(s.offsets)
	}
}
