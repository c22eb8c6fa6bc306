package memory

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
)

// seed keys the hashes of ids and of contents, which never leave the process.
var seed = maphash.MakeSeed()

// A segment is an immutable set of rows and their indexes.
type segment struct {
	rows    string   // stored rows, end to end
	offsets []uint32 // where each row starts, and where the last one ends

	postings postings
	bloom    bloomFilter
	scopes   map[string]scopeList
	typos    typoIndex

	// Only writes use these two: to find a row by its id, and to tell whether it has changed.
	byID          multimap // from idKey to rows, which are sorted by their content hash
	contentHashes []uint64 // by row
}

func (s *segment) len() int { return len(s.contentHashes) }

func (s *segment) row(row uint32) storedRow {
	return storedRow(s.rows[s.offsets[row]:s.offsets[row+1]])
}

// indexIDs fills s.byID, with about four rows under each key.
func (s *segment) indexIDs() {
	keys := s.len()/4 + 1
	s.byID = newMultimap(keys, func(yield func(key, value uint32) bool) {
		for row := range uint32(s.len()) {
			yield(idKey(s.row(row).id(), keys), row)
		}
	})
	for key := range uint32(keys) {
		slices.SortFunc(s.byID.get(key), func(a, b uint32) int { return cmp.Compare(s.contentHashes[a], s.contentHashes[b]) })
	}
}

func idKey(id string, keys int) uint32 { return hashToRange(maphash.String(seed, id), keys) }

// rowsOf yields the rows that have this id. A source may give several rows for one id.
func (s *segment) rowsOf(id string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, row := range s.byID.get(idKey(id, s.byID.keys())) {
			if s.row(row).id() == id && !yield(row) {
				return
			}
		}
	}
}

// rowWith returns the row that has this id and this content hash.
func (s *segment) rowWith(id string, hash uint64) (row uint32, found bool) {
	rows := s.byID.get(idKey(id, s.byID.keys()))
	at, found := slices.BinarySearchFunc(rows, hash, func(row uint32, hash uint64) int {
		return cmp.Compare(s.contentHashes[row], hash)
	})
	if !found {
		return 0, false
	}
	return rows[at], true
}
