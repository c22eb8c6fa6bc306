package memory

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/codec"
	"github.com/dowser-search/dowser/internal/datadir"
	"github.com/dowser-search/dowser/internal/fold"
)

// Format names the way in which a stored index is made and laid out. Raise the number with any change to what a record becomes.
var Format = "2 " + fold.Fingerprint

// A stored index is a file for each segment, and a last one with the seed and the tombstones. A segment's
// file is its arrays as they lie in memory, so it is searched where it is mapped.

func (s *segment) describe(a *codec.Arrays) {
	codec.Value(a, &s.seed)
	codec.Value(a, &s.longTextBytes)
	codec.Text(a, &s.rows)
	codec.Array(a, &s.offsets)
	codec.Array(a, &s.contentHashes)
	s.byID.describe(a)
	s.values.Describe(a)
	s.longText.Describe(a)

	codec.Text(a, &s.facets.keys)
	codec.Array(a, &s.facets.lists)
	codec.Array(a, &s.facets.ends)
	codec.Array(a, &s.facets.slots)

	s.tenants.members.describe(a)
	codec.Value(a, &s.tenants.width)
	codec.Array(a, &s.tenants.slices)

	codec.Text(a, &s.typos.words)
	s.typos.byKey.describe(a)
	codec.Array(a, &s.typos.keys)
}

func (m *multimap) describe(a *codec.Arrays) {
	codec.Array(a, &m.starts)
	codec.Array(a, &m.values)
}

func describeTombstones(a *codec.Arrays, seed *uint64, layers *snapshot) {
	codec.Value(a, seed)
	codec.Each(a, layers, func(a *codec.Arrays, l *layer) { codec.Array(a, &l.tombstones) })
}

func (s *segment) pieces() [][]byte {
	var a codec.Arrays
	s.describe(&a)
	return a.Pieces()
}

var errMalformed = errors.New("its files are not laid out as this release would")

// viewSegment returns the segment that data holds, without a copy. The arrays' contents are not
// checked, since that would take as long as to build them. A checksum must vouch for them.
func viewSegment(data []byte, mapping *datadir.File) (*segment, error) {
	s, a := &segment{mapping: mapping, saved: mapping}, codec.ReadArrays(data)
	s.describe(a)
	if a.Failed() || a.More() || len(s.offsets) != s.len()+1 || s.offsets[s.len()] != uint64(len(s.rows)) {
		return nil, errMalformed
	}
	return s, nil
}

// movedTo returns a copy of a segment that lies in a file of the folder or, if the disk is full, on the heap.
func (s *segment) movedTo(folder *datadir.Folder) (*segment, error) {
	file, err := folder.Write(s.pieces())
	if err != nil {
		return viewSegment(slices.Concat(s.pieces()...), nil) // Files will try again, and report it.
	}
	return viewSegment(file.Data, file)
}

// detached returns text that may outlive the segment. The garbage collector does not see what points into a mapping.
func detached[S ~string](s *segment, text S) S {
	if s.mapping == nil {
		return text
	}
	defer runtime.KeepAlive(s)
	return S(strings.Clone(string(text)))
}

// Files returns the index as it is now, as files of its folder. It writes those that have not been written.
func (x *Index) Files() ([]*datadir.File, error) {
	x.saving.Lock()
	defer x.saving.Unlock()
	layers := *x.current.Load()
	var files []*datadir.File
	for _, l := range layers {
		if l.saved == nil {
			file, err := x.folder.Write(l.pieces())
			if err != nil {
				return nil, err
			}
			l.saved = file
		}
		files = append(files, l.saved)
	}
	var a codec.Arrays
	describeTombstones(&a, &x.seed, &layers)
	file, err := x.folder.Write(a.Pieces())
	return append(files, file), err
}

// Restore makes a new index the one whose Files these are.
func (x *Index) Restore(files []*datadir.File) error {
	if len(files) == 0 {
		return errMalformed
	}
	last := files[len(files)-1]
	defer runtime.KeepAlive(last)
	var seed uint64
	var layers snapshot
	a := codec.ReadArrays(last.Data)
	describeTombstones(a, &seed, &layers)
	if a.Failed() || a.More() || len(layers) != len(files)-1 {
		return errMalformed
	}
	for i, stored := range layers {
		s, err := viewSegment(files[i].Data, files[i])
		if err != nil || s.seed != seed || stored.tombstones != nil && len(stored.tombstones) != len(newRowSet(s.len())) {
			return errMalformed
		}
		layers[i] = layer{segment: s, live: s.len()}
		layers[i].addTombstones(slices.Clone(stored.tombstones))
	}
	x.writing.Lock()
	defer x.writing.Unlock()
	x.seed = seed
	x.current.Store(&layers)
	return nil
}

// swap makes next the snapshot that searches see. A mapped segment that it adds is brought into memory only
// once those that it drops have left, so that the two are never there together. The caller holds x.writing.
func (x *Index) swap(next snapshot) {
	last := *x.current.Swap(&next)
	for mapping := range last.mappingsNotIn(next) {
		mapping.Release()
	}
	for mapping := range next.mappingsNotIn(last) {
		mapping.Preload()
	}
}

func (s snapshot) mappingsNotIn(other snapshot) iter.Seq[*datadir.File] {
	return func(yield func(*datadir.File) bool) {
		for _, l := range s {
			isShared := slices.ContainsFunc(other, func(o layer) bool { return o.segment == l.segment })
			if l.mapping != nil && !isShared && !yield(l.mapping) {
				return
			}
		}
	}
}
