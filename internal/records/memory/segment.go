package memory

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
)

var seed = maphash.MakeSeed()

type segment struct {
	rows    string   // stored rows, end to end
	offsets []uint32 // where each row starts, and where the last one ends

	postings postings
	filter   filter
	scopes   map[string]scopeList
	spelling spelling

	// Writes find a row by its id, and tell by its hash whether it has changed.
	byID     multimap // within a key, sorted by contents
	contents []uint64
}

func (s *segment) len() int { return len(s.contents) }

func (s *segment) row(row uint32) stored {
	return stored(s.rows[s.offsets[row]:s.offsets[row+1]])
}

func (s *segment) indexIDs() {
	keys := s.len()/4 + 1
	s.byID = group(keys, func(yield func(key, value uint32) bool) {
		for row := range uint32(s.len()) {
			yield(idKey(s.row(row).id(), keys), row)
		}
	})
	for key := range uint32(keys) {
		slices.SortFunc(s.byID.get(key), func(a, b uint32) int { return cmp.Compare(s.contents[a], s.contents[b]) })
	}
}

func idKey(id string, keys int) uint32 { return scale(maphash.String(seed, id), keys) }

func (s *segment) rowsOf(id string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, row := range s.byID.get(idKey(id, s.byID.keys())) {
			if s.row(row).id() == id && !yield(row) {
				return
			}
		}
	}
}

func (s *segment) rowWith(id string, content uint64) (row uint32, found bool) {
	rows := s.byID.get(idKey(id, s.byID.keys()))
	at, found := slices.BinarySearchFunc(rows, content, func(row uint32, content uint64) int {
		return cmp.Compare(s.contents[row], content)
	})
	if !found {
		return 0, false
	}
	return rows[at], true
}
