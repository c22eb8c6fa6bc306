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

// stamp opens stored tables. Unicode's tables say what a letter is and how it
// folds, and a newer Go brings newer ones with no change here.
var stamp = xxhash.Sum64String(fmt.Sprintln(revision, unicode.Version, norm.Version))

// tables is all that indexing works out.
type tables struct {
	postings
	vocabulary
}

// An array is one of the tables' slices, seen as the bytes that it has in memory.
type array interface {
	bytes() []byte
	// borrow makes the slice a view of data, which must be aligned to eight bytes.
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
	return []array{
		arrayOf[key]{&t.keys}, arrayOf[uint32]{&t.starts},
		arrayOf[uint32]{&t.ids}, arrayOf[impact]{&t.impacts}, arrayOf[uint32]{&t.offsets},
		arrayOf[byte]{&t.letters}, arrayOf[uint32]{&t.ends}, arrayOf[key]{&t.stems}, arrayOf[uint32]{&t.counts},
	}
}

// WriteTables stores what Open needs, besides the pages, to skip indexing: the
// stamp, then each array after its length in bytes and padded to eight.
// Numbers are in this machine's byte order; in the other, the stamp reads as another.
func (x *Index) WriteTables(w io.Writer) error {
	pieces := [][]byte{binary.NativeEndian.AppendUint64(nil, stamp)}
	for _, a := range x.arrays() {
		data := a.bytes()
		pieces = append(pieces, binary.NativeEndian.AppendUint64(nil, uint64(len(data))), data, make([]byte, -len(data)&7))
	}
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// readTables reports whether data has this stamp and fits c. It makes no copy where data is aligned.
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
		data = data[8+size+(-size&7):]
	}
	if !t.fits(c) {
		return nil, false
	}
	t.fillDirectory()
	return t, true
}

// fits reports whether no search can be led outside an array.
func (t *tables) fits(c *catalog) bool {
	return len(t.starts) == len(t.keys) && len(t.impacts) == len(t.ids) && len(t.offsets) == len(t.ids) &&
		len(t.stems) == len(t.ends) && len(t.counts) == len(t.ends) &&
		risesTo(t.ends, len(t.letters)) && risesTo(t.starts, len(t.ids)) &&
		t.listsFit(c) &&
		!slices.ContainsFunc(t.stems, func(k key) bool { return k>>keyBits != 0 || k.kind() != kindStem })
}

func risesTo(offsets []uint32, limit int) bool {
	return len(offsets) == 0 || slices.IsSorted(offsets) && int(offsets[len(offsets)-1]) <= limit
}

func (t *tables) listsFit(c *catalog) bool {
	for i, k := range t.keys {
		if k>>keyBits != 0 || i > 0 && k <= t.keys[i-1] {
			return false
		}
		l, next := t.list(i), int64(0)
		for _, id := range t.ids[l.start:l.end] {
			if int64(id) < next {
				return false
			}
			next = int64(id) + 1
		}
		if next > int64(c.count(k)) {
			return false
		}
	}
	return true
}
