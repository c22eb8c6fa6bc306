package memory

import (
	"cmp"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dowser-search/dowser/internal/datadir"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/runner/prefetch"
)

// A segment is an immutable set of rows and their indexes.
type segment struct {
	seed    uint64   // of all its hashes
	rows    fields   // stored rows, end to end
	offsets []uint64 // where each row starts, and where the last one ends
	// longTextBytes is how much of rows is long text.
	longTextBytes int

	values, longText gram.Index
	facets           facetIndex
	tenants          tenantIndex
	typos            typoIndex

	// Searches do not use these two, which find a row by its id and tell whether it has changed.
	byID          multimap // from idKey to rows, which are sorted by their content hash
	contentHashes []uint64 // by row

	// mapping is the file in which all of the above lie, or nil if they are on the heap.
	mapping *datadir.File
	// saved is a file that holds the segment, once there is one. Index.saving guards it.
	saved *datadir.File
}

func (s *segment) len() int { return len(s.contentHashes) }

func (s *segment) row(row uint32) storedRow {
	return storedRow{s.rows[s.offsets[row]:s.offsets[row+1]]}
}

// rowsAt yields each of some rows. It fetches them ahead, so that their cache misses overlap.
func (s *segment) rowsAt(rows []uint32) iter.Seq2[uint32, storedRow] {
	const ahead = 12
	const usualBytes = 160 // as far as a row without long text usually goes
	return func(yield func(uint32, storedRow) bool) {
		located, fetched := 0, 0
		for i, row := range rows {
			for ; located < min(i+2*ahead, len(rows)); located++ {
				prefetch.Slice(s.offsets[rows[located]:][:2])
			}
			for ; fetched < min(i+ahead, len(rows)); fetched++ {
				data := s.row(rows[fetched]).fields
				prefetch.String(data[:min(len(data), usualBytes)])
			}
			if !yield(row, s.row(row)) {
				return
			}
		}
	}
}

func (s *segment) hasLongText() bool { return s.longTextBytes > 0 }

// card fills in c, which may outlive the segment, and returns the rest of a row but for its long text.
func (s *segment) card(row uint32, c *records.Card) rest {
	stored := s.row(row)
	if s.mapping != nil {
		stored.fields = detached(s, stored.withoutLongText().fields)
	}
	return stored.decode(c)
}

// indexIDs fills s.byID, with about four rows under each key.
func (s *segment) indexIDs() {
	keys := s.len()/4 + 1
	s.byID = newMultimap(keys, func(yield func(key, value uint32) bool) {
		for row := range uint32(s.len()) {
			yield(s.idKey(s.row(row).id(), keys), row)
		}
	})
	for key := range uint32(keys) {
		slices.SortFunc(s.byID.get(key), func(a, b uint32) int { return cmp.Compare(s.contentHashes[a], s.contentHashes[b]) })
	}
}

func (s *segment) idKey(id string, keys int) uint32 {
	return hashToRange(xxh3.HashStringSeed(id, s.seed), keys)
}

// rowsOf yields the rows that have this id. A source may give several rows for one id.
func (s *segment) rowsOf(id string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, row := range s.byID.get(s.idKey(id, s.byID.keys())) {
			if s.row(row).id() == id && !yield(row) {
				return
			}
		}
	}
}

// rowWith returns the row that has this id and this content hash.
func (s *segment) rowWith(id string, hash uint64) (row uint32, found bool) {
	rows := s.byID.get(s.idKey(id, s.byID.keys()))
	at, found := slices.BinarySearchFunc(rows, hash, func(row uint32, hash uint64) int {
		return cmp.Compare(s.contentHashes[row], hash)
	})
	if !found {
		return 0, false
	}
	return rows[at], true
}
