package index

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// revision names the way in which tables are made and laid out. Raise it with
// any change to tokens, keys or impacts: stored tables of another revision are built anew.
const revision = 2

// stamp is the first number of stored tables. It covers the Unicode version as well as the
// revision, because a newer Go can change what a letter is and how it folds with no change here.
var stamp = xxhash.Sum64String(fmt.Sprintln(revision, unicode.Version, norm.Version))

// tables is the result of indexing: the part of an Index that an artefact stores.
type tables struct {
	postings   postings
	vocabulary vocabulary
}

// An array is one of the tables' slices, seen as the bytes that it has in memory.
type array interface {
	bytes() []byte
	// borrow makes the slice a view of data. The unsafe cast needs data to be aligned to eight
	// bytes, which readTables sees to.
	borrow(data []byte)
}

type arrayOf[T ~uint8 | ~uint32 | ~uint64] struct{ slice *[]T }

func (a arrayOf[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*a.slice))), len(*a.slice)*int(unsafe.Sizeof(T(0))))
}

func (a arrayOf[T]) borrow(data []byte) {
	if n := len(data) / int(unsafe.Sizeof(T(0))); n > 0 {
		*a.slice = unsafe.Slice((*T)(unsafe.Pointer(&data[0])), n)
	}
}

func (t *tables) arrays() []array {
	p, v := &t.postings, &t.vocabulary
	return []array{
		arrayOf[key]{&p.keys}, arrayOf[uint32]{&p.starts},
		arrayOf[uint32]{&p.ids}, arrayOf[impact]{&p.impacts}, arrayOf[uint32]{&p.offsets},
		arrayOf[byte]{&v.letters}, arrayOf[uint32]{&v.ends}, arrayOf[key]{&v.stems}, arrayOf[uint32]{&v.counts},
	}
}

// WriteTables stores what Open needs, besides the pages, to skip indexing. That is the stamp and
// then each array, preceded by its length in bytes and padded to a multiple of eight. Numbers are
// in this machine's byte order. A machine of the other order reads a different stamp, and so
// builds its own tables.
func (x *Index) WriteTables(w io.Writer) error {
	pieces := [][]byte{binary.NativeEndian.AppendUint64(nil, stamp)}
	t := tables{x.postings, x.vocabulary}
	for _, a := range t.arrays() {
		data := a.bytes()
		pieces = append(pieces, binary.NativeEndian.AppendUint64(nil, uint64(len(data))), data, make([]byte, padding(len(data))))
	}
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// padding returns how many bytes bring size up to a multiple of eight.
func padding(size int) int { return -size & 7 }

// readTables returns the tables in data, if they have this release's stamp and are valid
// for c. They are a view of data, or of a copy if data is not aligned to eight bytes.
func readTables(data []byte, c *catalog) (*tables, bool) {
	if len(data) < 8 || len(data)%8 != 0 || binary.NativeEndian.Uint64(data) != stamp {
		return nil, false
	}
	if uintptr(unsafe.Pointer(&data[0]))%8 != 0 {
		data = slices.Clone(data)
	}
	t := new(tables)
	data = data[8:]
	for _, a := range t.arrays() {
		if len(data) < 8 || binary.NativeEndian.Uint64(data) > uint64(len(data)-8) {
			return nil, false
		}
		size := int(binary.NativeEndian.Uint64(data))
		a.borrow(data[8 : 8+size])
		data = data[8+size+padding(size):]
	}
	if !t.isValidFor(c) {
		return nil, false
	}
	t.postings.fillDirectory()
	return t, true
}

// isValidFor checks everything that a search relies on to stay inside the arrays, since stored
// tables come from a file.
func (t *tables) isValidFor(c *catalog) bool {
	p, v := &t.postings, &t.vocabulary
	return len(p.starts) == len(p.keys) && len(p.impacts) == len(p.ids) && len(p.offsets) == len(p.ids) &&
		len(v.stems) == len(v.ends) && len(v.counts) == len(v.ends) &&
		isSortedUpTo(v.ends, len(v.letters)) && isSortedUpTo(p.starts, len(p.ids)) &&
		t.listsAreValid(c) &&
		!slices.ContainsFunc(v.stems, func(k key) bool { return k>>keyBits != 0 || k.kind() != kindStem })
}

func isSortedUpTo(offsets []uint32, limit int) bool {
	return len(offsets) == 0 || slices.IsSorted(offsets) && int(offsets[len(offsets)-1]) <= limit
}

// listsAreValid reports whether the keys rise, and whether each list's ids rise and are in range.
func (t *tables) listsAreValid(c *catalog) bool {
	for i, k := range t.postings.keys {
		if k>>keyBits != 0 || i > 0 && k <= t.postings.keys[i-1] {
			return false
		}
		l, next := t.postings.list(i), int64(0)
		for _, id := range t.postings.ids[l.start:l.end] {
			if int64(id) < next {
				return false
			}
			next = int64(id) + 1
		}
		if next > int64(c.idCount(k)) {
			return false
		}
	}
	return true
}
