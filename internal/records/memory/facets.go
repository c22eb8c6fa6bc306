package memory

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// A facet's list becomes a bitset once it has one row in this many, long before that is the smaller form,
// because every candidate of a scoped search is tested against it. The number is a judgement.
const sparsestFacetBitset = 128

var errTooManyFacets = errors.New("the values of the category's scope and filters take over 4 GiB to index: use `engine: opensearch`")

// A facetIndex has the rows of each value that a scope or a filter can ask for. Unlike a gram's list, these are exact.
type facetIndex struct {
	// keys and lists hold each facet's key and list, end to end. ends has where each stops, by the facet's number.
	keys  string
	lists []byte
	ends  []facetEnd
	// slots finds a number by its key's hash, with open addressing. Numbers count from 1, so that zero is a free slot.
	slots []uint32
}

type facetEnd struct{ key, list, rows uint32 }

// keySeparator is a byte that no column's name has, since UTF-8 never uses it.
const keySeparator = "\xff"

func appendFacetKey(dst []byte, column, value string) []byte {
	return append(append(append(dst, column...), keySeparator...), value...)
}

// rowsByFacet lists the rows of each facet under its number. The numbers are below count.
func (s *segment) rowsByFacet(count int) multimap {
	return newMultimap(count, func(yield func(number, row uint32) bool) {
		for row := 0; row < s.len() && count > 1; row++ {
			for number := range s.row(uint32(row)).rest().facetNumbers {
				yield(number, uint32(row))
			}
		}
	})
}

// indexFacets fills s.facets. keys has each facet's key by its number, and keys[0] is unused.
func (s *segment) indexFacets(keys []string, members multimap) error {
	f := facetIndex{keys: strings.Join(keys, ""), ends: make([]facetEnd, len(keys)), slots: make([]uint32, 2*len(keys))}
	for number := uint32(1); int(number) < len(keys); number++ {
		rows := members.get(number)
		f.lists = posting.Append(f.lists, rows, s.len(), sparsestFacetBitset)
		f.ends[number] = facetEnd{f.ends[number-1].key + uint32(len(keys[number])), uint32(len(f.lists)), uint32(len(rows))}
	}
	if uint64(max(len(f.keys), len(f.lists))) > math.MaxUint32 {
		return errTooManyFacets
	}
	for number := uint32(1); int(number) < len(keys); number++ {
		*f.slot([]byte(keys[number]), s.seed) = number
	}
	f.lists = slices.Clone(f.lists) // This drops the room that appending left over.
	s.facets = f
	return nil
}

// slot returns the slot that holds a key's number, or else the one in which it belongs.
func (f *facetIndex) slot(key []byte, seed uint64) *uint32 {
	at := int(hashToRange(xxh3.HashSeed(key, seed), len(f.slots)))
	for f.slots[at] != 0 && f.key(f.slots[at]) != string(key) {
		at = (at + 1) % len(f.slots)
	}
	return &f.slots[at]
}

func (f *facetIndex) key(number uint32) string {
	return f.keys[f.ends[number-1].key:f.ends[number].key]
}

func (f *facetIndex) rows(number uint32) posting.Set {
	return posting.Stored(f.lists[f.ends[number-1].list:f.ends[number].list], int(f.ends[number].rows))
}

func (r rest) facetNumbers(yield func(uint32) bool) {
	for at := 0; at < len(r.facets); {
		number, next := r.facets.varint(at)
		if !yield(uint32(number)) {
			return
		}
		at = next
	}
}

// appendCells appends a row's facets.
func (f *facetIndex) appendCells(dst []records.Cell, r rest) []records.Cell {
	for number := range r.facetNumbers {
		column, value, _ := strings.Cut(f.key(number), keySeparator)
		dst = append(dst, records.Cell{Column: column, Value: value})
	}
	return dst
}
