package memory

import (
	"encoding/binary"
	"errors"
	"hash/maphash"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/runner"

	"github.com/dowser-search/dowser/internal/records"
)

// ErrTooLarge says that a segment would be larger than its 32-bit offsets can address.
var ErrTooLarge = errors.New("the category has over 4 GiB of text, about 30 million records: use `engine: opensearch`")

// A builder collects rows in any order, and makes a segment of them.
type builder struct {
	// chunks hold the bytes of the pending rows. For each there is its sort key,
	// then its storedRow, then the number of each of its scope ids in four bytes.
	chunks  [][]byte
	pending []pendingRow
	// rowBytes is the total length of the stored rows.
	rowBytes int
	// scopes numbers the scope ids in the order in which they were first seen.
	scopes map[string]uint32

	text, scratch []byte // reused from row to row
}

// A pendingRow is a row that has not been sorted and numbered yet. It holds no pointer, so that
// the garbage collector need not scan a million of them.
type pendingRow struct {
	keyPrefix   uint64 // the sort key's first eight bytes, which settle most comparisons
	contentHash uint64
	chunk       uint32
	// These are offsets in the chunk: of the sort key, the stored row, the scope numbers and their end.
	at, rowAt, scopeAt, end uint32
}

func newBuilder() *builder { return &builder{scopes: map[string]uint32{}} }

func (b *builder) len() int { return len(b.pending) }

// contentHash hashes everything that a record holds.
func (b *builder) contentHash(rec *records.Record) uint64 {
	card := [...]string{rec.ID, rec.Title, rec.Subtitle, rec.Metadata, rec.Link}
	b.scratch = b.scratch[:0]
	for _, values := range [...][]string{card[:], rec.Search, rec.Codes, rec.Scope} {
		b.scratch = binary.AppendUvarint(b.scratch, uint64(len(values)))
		for _, value := range values {
			b.scratch = append(binary.AppendUvarint(b.scratch, uint64(len(value))), value...)
		}
	}
	return maphash.Bytes(seed, b.scratch)
}

func (b *builder) add(rec *records.Record, hash uint64) {
	b.text = rec.AppendText(b.text[:0])
	key := rec.AppendOrder(b.scratch[:0])
	b.addPending(appendStored(key, rec, b.text), len(key), rec.Scope, hash)
}

// copyLive adds the rows of a layer that have no tombstone, which is how segments are merged.
func (b *builder) copyLive(l layer) {
	for row, scope := range l.rowScopes() {
		if !l.tombstones.has(row) {
			key := l.row(row).appendOrder(b.scratch[:0])
			b.addPending(append(key, l.row(row)...), len(key), scope, l.contentHashes[row])
		}
	}
}

// addPending adds a row. The sort key is data[:rowAt], and the stored row is the rest of data.
func (b *builder) addPending(data []byte, rowAt int, scope []string, hash uint64) {
	var keyPrefix [8]byte
	copy(keyPrefix[:], data[:rowAt])
	scopeAt := len(data)
	for _, id := range scope {
		number, known := b.scopes[id]
		if !known {
			number = uint32(len(b.scopes))
			b.scopes[strings.Clone(id)] = number
		}
		data = binary.LittleEndian.AppendUint32(data, number)
	}
	b.scratch = data

	last := len(b.chunks) - 1
	if last < 0 || len(data) > cap(b.chunks[last])-len(b.chunks[last]) {
		// Chunks double from 4 KiB to 4 MiB, so that a small update allocates little.
		last++
		size := 4096 << min(last, 10)
		b.chunks = append(b.chunks, make([]byte, 0, max(len(data), size)))
	}
	at := len(b.chunks[last])
	b.chunks[last] = append(b.chunks[last], data...)
	b.rowBytes += scopeAt - rowAt
	b.pending = append(b.pending, pendingRow{
		keyPrefix: binary.BigEndian.Uint64(keyPrefix[:]), contentHash: hash,
		chunk: uint32(last), at: uint32(at), rowAt: uint32(at + rowAt), scopeAt: uint32(at + scopeAt), end: uint32(at + len(data)),
	})
}

// build sorts the rows and indexes them. There must be at least one, and the builder cannot be
// used afterwards.
func (b *builder) build() (*segment, error) {
	if uint64(b.rowBytes) > math.MaxUint32 {
		return nil, ErrTooLarge
	}
	b.sort(b.pending, runtime.GOMAXPROCS(0))
	// A row that the source gave twice is kept once, so that a content hash identifies one row.
	b.pending = slices.CompactFunc(b.pending, func(x, y pendingRow) bool { return x.contentHash == y.contentHash })

	s := new(segment)
	var members multimap
	var both runner.Group
	both.Go(func() { members = b.scopeRows() })
	b.layOut(s)
	both.Wait()
	b.chunks = nil

	both.Go(s.indexIDs)
	defer both.Wait()
	if err := s.indexTerms(b.scopes, members); err != nil {
		return nil, err
	}
	s.useHugePages()
	return s, nil
}

// layOut copies the sorted rows into the segment.
func (b *builder) layOut(s *segment) {
	var rows strings.Builder
	rows.Grow(b.rowBytes)
	s.offsets, s.contentHashes = make([]uint32, len(b.pending)+1), make([]uint64, len(b.pending))
	for row, d := range b.pending {
		rows.Write(b.chunks[d.chunk][d.rowAt:d.scopeAt])
		s.offsets[row+1], s.contentHashes[row] = uint32(rows.Len()), d.contentHash
	}
	s.rows = rows.String()
}

// scopeRows lists the rows of each scope number, in order.
func (b *builder) scopeRows() multimap {
	return newMultimap(len(b.scopes), func(yield func(scope, row uint32) bool) {
		for row, d := range b.pending {
			for at := d.scopeAt; at < d.end; at += 4 {
				yield(binary.LittleEndian.Uint32(b.chunks[d.chunk][at:]), uint32(row))
			}
		}
	})
}
