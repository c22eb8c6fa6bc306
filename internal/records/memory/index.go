package memory

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/datadir"
	"github.com/dowser-search/dowser/internal/records"
)

// Index holds one category's records. Searches take no lock.
type Index struct {
	current atomic.Pointer[snapshot]

	// seed keys the hashes of ids, contents and terms, so that no row can be made to collide with others.
	seed uint64

	tenantColumn string

	// folder is nil where there is no data_dir. saving lets one caller of Files at a time write to it.
	folder *datadir.Folder
	saving sync.Mutex

	// writing guards the fields below, and lets one writer at a time store a snapshot.
	writing sync.Mutex
	// pendingUpdates holds, by id, the changes made since the running Replace began, which it must
	// apply again to its result. It is nil while no Replace is running.
	pendingUpdates map[string]records.Change
	// merging is the merge that is running in the background, or nil. mergeErr is why the last one failed.
	merging  *merge
	mergeErr error
	merges   sync.WaitGroup
}

var (
	_ records.Backend = (*Index)(nil)
	_ records.Reader  = (*Index)(nil)
	_ records.Store   = (*Index)(nil)
)

// A snapshot is the index at one moment, its oldest segment first. That is usually the largest too.
type snapshot []layer

// A layer is a segment together with the tombstones of the rows that were changed or deleted since
// it was built. Snapshots share segments, but each has layers of its own.
type layer struct {
	*segment
	tombstones rowSet // nil while there are none
	live       int    // the number of rows without a tombstone
}

// New returns an empty index. Large segments are built and kept in the folder, unless that is nil.
// Searches are quickest if their scope confines them to a few values of the tenant's column, which may be empty.
func New(folder *datadir.Folder, tenantColumn string) *Index {
	x := &Index{seed: rand.Uint64(), tenantColumn: tenantColumn, folder: folder}
	x.current.Store(new(snapshot))
	return x
}
