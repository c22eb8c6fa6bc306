package memory

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
)

// ErrTooLarge is the refusal of more than a segment's 32-bit offsets can reach.
var ErrTooLarge = errors.New("the category has over 4 GiB of text, about 30 million records: use `engine: opensearch`")

// A builder collects rows in any order, and makes a segment of them.
type builder struct {
	// chunks hold each draft's order key, stored row and scope numbers, end to end.
	chunks   [][]byte
	drafts   []draft
	rowBytes int
	scopes   map[string]uint32

	text, scratch []byte
}

// A draft is a row that has no number yet. It holds no pointer, so that a
// million of them cost the collector nothing.
type draft struct {
	keyStart            uint64 // the key's first bytes, which settle most comparisons
	content             uint64
	chunk, at           uint32
	rowAt, scopeAt, end uint32
}

func newBuilder() *builder { return &builder{scopes: map[string]uint32{}} }

func (b *builder) len() int { return len(b.drafts) }

// hash sums up everything that a row holds.
func (b *builder) hash(rec *records.Record) uint64 {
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

func (b *builder) add(rec *records.Record, content uint64) {
	b.text = rec.AppendText(b.text[:0])
	key := rec.AppendOrder(b.scratch[:0])
	b.addDraft(appendStored(key, rec, b.text), len(key), rec.Scope, content)
}

func (b *builder) copyLive(l layer) {
	for row, scope := range l.rowScopes() {
		if !l.dead.has(row) {
			key := l.row(row).appendOrder(b.scratch[:0])
			b.addDraft(append(key, l.row(row)...), len(key), scope, l.contents[row])
		}
	}
}

func (b *builder) addDraft(data []byte, rowAt int, scope []string, content uint64) {
	var keyStart [8]byte
	copy(keyStart[:], data[:rowAt])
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
		b.chunks, last = append(b.chunks, make([]byte, 0, max(len(data), 4096<<min(last+1, 10)))), last+1
	}
	at := len(b.chunks[last])
	b.chunks[last] = append(b.chunks[last], data...)
	b.rowBytes += scopeAt - rowAt
	b.drafts = append(b.drafts, draft{
		keyStart: binary.BigEndian.Uint64(keyStart[:]), content: content,
		chunk: uint32(last), at: uint32(at), rowAt: uint32(at + rowAt), scopeAt: uint32(at + scopeAt), end: uint32(at + len(data)),
	})
}

func (b *builder) build() (*segment, error) {
	if uint64(b.rowBytes) > math.MaxUint32 {
		return nil, ErrTooLarge
	}
	b.sort(b.drafts, runtime.GOMAXPROCS(0))
	// A row that the source gave twice is held once, so that a hash names one row.
	b.drafts = slices.CompactFunc(b.drafts, func(x, y draft) bool { return x.content == y.content })

	s := new(segment)
	var members multimap
	var both sync.WaitGroup
	both.Go(func() { members = b.members() })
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

// sort parts the drafts around a median until each core has its share.
func (b *builder) sort(drafts []draft, cores int) {
	const sampleSize = 255
	if cores < 2 || len(drafts) < 16*sampleSize {
		slices.SortFunc(drafts, b.compare)
		return
	}
	sample := make([]draft, sampleSize)
	for i := range sample {
		sample[i] = drafts[i*(len(drafts)/sampleSize)]
	}
	slices.SortFunc(sample, b.compare)
	lower := 0
	for i := range drafts {
		if b.compare(drafts[i], sample[sampleSize/2]) < 0 {
			drafts[i], drafts[lower] = drafts[lower], drafts[i]
			lower++
		}
	}
	var half sync.WaitGroup
	half.Go(func() { b.sort(drafts[:lower], cores/2) })
	b.sort(drafts[lower:], cores-cores/2)
	half.Wait()
}

func (b *builder) compare(x, y draft) int {
	if x.keyStart != y.keyStart {
		return cmp.Compare(x.keyStart, y.keyStart)
	}
	return cmp.Or(bytes.Compare(b.chunks[x.chunk][x.at:x.rowAt], b.chunks[y.chunk][y.at:y.rowAt]), cmp.Compare(x.content, y.content))
}

func (b *builder) layOut(s *segment) {
	var rows strings.Builder
	rows.Grow(b.rowBytes)
	s.offsets, s.contents = make([]uint32, len(b.drafts)+1), make([]uint64, len(b.drafts))
	for row, d := range b.drafts {
		rows.Write(b.chunks[d.chunk][d.rowAt:d.scopeAt])
		s.offsets[row+1], s.contents[row] = uint32(rows.Len()), d.content
	}
	s.rows = rows.String()
}

// members lists the rows of each scope number.
func (b *builder) members() multimap {
	return group(len(b.scopes), func(yield func(scope, row uint32) bool) {
		for row, d := range b.drafts {
			for at := d.scopeAt; at < d.end; at += 4 {
				yield(binary.LittleEndian.Uint32(b.chunks[d.chunk][at:]), uint32(row))
			}
		}
	})
}

// indexTerms files the rows under their terms, a block to a core.
func (s *segment) indexTerms(scopes map[string]uint32, members multimap) error {
	s.filter = newFilter(s.len())
	blocks := make([]blockPostings, (s.len()+blockRows-1)/blockRows)
	words := make([]map[string]struct{}, len(blocks))
	next := make(chan int, len(blocks))
	for block := range blocks {
		next <- block
	}
	close(next)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(blocks)) {
		workers.Go(func() {
			f := newFiler(s)
			for block := range next {
				blocks[block], words[block] = f.fileBlock(block)
			}
		})
	}
	workers.Wait()

	var both sync.WaitGroup
	both.Go(func() { s.spelling = newSpelling(words, s.filter) })
	defer both.Wait()
	var scopeData []uint16
	s.scopes, scopeData = encodeScopes(scopes, members)
	return s.postings.assemble(scopeData, blocks)
}
