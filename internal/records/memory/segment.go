package memory

import (
	"cmp"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
)

// A segment is an immutable set of rows and their indexes.
type segment struct {
	seed    uint64   // of all its hashes
	rows    fields   // stored rows, end to end
	offsets []uint32 // where each row starts, and where the last one ends
	pages   textPages

	values, longText gram.Index
	facets           facetIndex
	typos            typoIndex

	// Searches do not use these two, which find a row by its id and tell whether it has changed.
	byID          multimap // from idKey to rows, which are sorted by their content hash
	contentHashes []uint64 // by row
}

func (s *segment) len() int { return len(s.contentHashes) }

func (s *segment) row(row uint32) storedRow {
	return storedRow{s.rows[s.offsets[row]:s.offsets[row+1]]}
}

func (s *segment) textOf(row storedRow) textEntry { return s.pages.entry(row.rest().longText) }

// appendOrder appends the key by which a row was sorted.
func (s *segment) appendOrder(dst []byte, row storedRow) []byte {
	var rec records.Record
	r := row.decode(&rec.Card)
	copy(rec.Rank[:], r.rank)
	return appendSortKey(dst, &rec, s.pages.entry(r.longText))
}

func appendSortKey(dst []byte, rec *records.Record, long textEntry) []byte {
	tiebreak, _ := long.tiebreak()
	return append(append(rec.AppendOrder(dst), 0), tiebreak...)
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
