package memory

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/records"
)

// Index holds one category's records. Searches take no lock.
type Index struct {
	current atomic.Pointer[snapshot]

	writing sync.Mutex
	// overtaken holds the changes made since the running Replace began, if one is running.
	overtaken map[string]records.Change
}

var (
	_ records.Backend = (*Index)(nil)
	_ records.Store   = (*Index)(nil)
)

// A snapshot is the index at one moment, its oldest and largest segment first.
type snapshot []layer

// A layer is a segment less the rows that have gone since it was built.
type layer struct {
	*segment
	dead rowSet // nil while there are none
	live int
}

// New returns an empty index.
func New() *Index {
	x := new(Index)
	x.current.Store(new(snapshot))
	return x
}

// rowSet has a bit for each row of a segment. A nil one is empty.
type rowSet []uint64

func newRowSet(rows int) rowSet { return make(rowSet, (rows+63)/64) }

func (s rowSet) has(row uint32) bool { return s != nil && s[row/64]&(1<<(row%64)) != 0 }
func (s rowSet) add(row uint32)      { s[row/64] |= 1 << (row % 64) }
func (s rowSet) remove(row uint32)   { s[row/64] &^= 1 << (row % 64) }

func (s rowSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}
