// Package artefact is the file that `dowser build` writes.
//
// Format 1, with numbers in little-endian order:
//
//	magic     8 bytes, "DOWSER\r\n"
//	format    uint64
//	length    uint64, of the corpus
//	corpus    the pages and synonyms (corpus.go), padded with zeros to eight bytes
//	tables    the index's arrays, up to the checksum
//	checksum  uint64, XXH64 of all before it
//
// Every later release must be able to read the corpus. The tables only save time:
// a release that indexes differently ignores them, and builds its own from the corpus.
package artefact

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/index"
)

const (
	magic        = "DOWSER\r\n"
	format       = 1
	headerSize   = 24
	checksumSize = 8
	// maxSize is the most bytes that an artefact may have: room for about 80,000 pages.
	maxSize = 4 << 30
)

var (
	errForeign = errors.New("not a Dowser artefact: write one with `dowser build`")
	errDamaged = errors.New("the artefact is damaged or cut short: copy or build it again")
	errTooBig  = fmt.Errorf("the artefact is over the limit of %d GiB", maxSize>>30)
)

// Write indexes pages and writes their artefact. The same input gives the same bytes.
func Write(w io.Writer, pages []docs.Page, synonyms [][]string) error {
	encoded := corpus{pages, synonyms}.encode()
	header := binary.LittleEndian.AppendUint64([]byte(magic), format)
	header = binary.LittleEndian.AppendUint64(header, uint64(len(encoded)))

	checksum := xxhash.New()
	hashed := io.MultiWriter(w, checksum)
	for _, piece := range [][]byte{header, encoded, make([]byte, padding(len(encoded)))} {
		if _, err := hashed.Write(piece); err != nil {
			return err
		}
	}
	if err := index.Build(pages, nil).WriteTables(hashed); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, checksum.Sum64())
}

// Open returns the index that data holds, with these synonyms added to the stored ones. The index
// is a view of data, which must never change afterwards.
func Open(data []byte, synonyms [][]string) (*index.Index, error) {
	c, tables, err := decode(data)
	if err != nil {
		return nil, err
	}
	return index.Open(c.pages, append(c.synonyms, synonyms...), tables), nil
}

// decode checks an artefact's header and checksum, and returns its two parts. Neither is a copy:
// the corpus's strings point into data, by an unsafe cast that needs no alignment.
func decode(data []byte) (c corpus, tables []byte, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return c, nil, errForeign
	}
	if len(data) < headerSize+checksumSize {
		return c, nil, errDamaged
	}
	if found := binary.LittleEndian.Uint64(data[8:]); found != format {
		return c, nil, fmt.Errorf("the artefact has format %d and this release reads format %d: upgrade Dowser, or build it again", found, format)
	}
	hashed := data[:len(data)-checksumSize]
	length, body := binary.LittleEndian.Uint64(data[16:]), hashed[headerSize:]
	if xxhash.Sum64(hashed) != binary.LittleEndian.Uint64(data[len(hashed):]) || length > uint64(len(body)) {
		return c, nil, errDamaged
	}
	c, ok := decodeCorpus(unsafe.String(unsafe.SliceData(body), length))
	if !ok {
		return c, nil, errDamaged
	}
	return c, body[min(len(body), int(length)+padding(int(length))):], nil
}

// padding returns how many bytes bring length up to a multiple of eight. That keeps the tables
// aligned, so that the index can use them in place.
func padding(length int) int { return -length & 7 }
