package memory

import (
	"sync/atomic"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/records"
)

// A term is the hash of something that a text holds. Its low bits pick its
// bucket, and its high bits its place in the filter.
type term uint64

// Each kind of term hashes from a seed of its own.
const (
	characterSeed term = 0x243f6a8885a308d3 * (iota + 1) % (1 << 64)
	gramSeed
	longGramSeed
	wordStartSeed
	valueStartSeed
	wholeValueSeed
	wholeWordSeed
	spellingSeed
	codeSeed
)

const (
	// gramGroup is how many buckets share out the trigrams that start with one bigram.
	gramGroup = 32
	// A long gram is far rarer than its trigrams, and one in two is enough to find some in most queries.
	longGram, longGramEvery = 5, 2
)

// The lengths at which the start of a word or of a value is a term.
var (
	wordStartLengths  = []int{2}
	valueStartLengths = []int{2, 3, 6}
)

func (t term) then(r rune) term {
	t = (t ^ term(r)) * 0x9e3779b97f4a7c15
	return t ^ t>>32
}

func (t term) thenAll(text []rune) term {
	for _, r := range text {
		t = t.then(r)
	}
	return t
}

func (t term) thenString(text string) term {
	for _, r := range text {
		t = t.then(r)
	}
	return t
}

// inBucket replaces the bits that pick t's bucket.
func (t term) inBucket(bucket term) term {
	const bucketBits = 1<<maxBucketBits - 1
	return t&^bucketBits | bucket&bucketBits
}

func character(r rune) term { return characterSeed.then(r) }

// bigram gives a pair the first bucket of a group. ASCII's pairs fill the
// longest lists, so each has a group to itself, where there are enough.
func bigram(a, b rune) term {
	t := gramSeed.then(a).then(b)
	if a|b >= utf8.RuneSelf {
		return t &^ (gramGroup - 1)
	}
	// Folded text has no capitals, so small letters can take the place of control characters.
	pair := term(a&^(a>>1&32)&63<<6 | b&^(b>>1&32)&63)
	return t.inBucket((pair ^ pair>>6) * gramGroup)
}

// trigram extends a bigram within its group, where no two Latin letters share a
// bucket, nor one with punctuation. At a value's end, the third character is zero.
func (t term) trigram(c rune) term {
	const firstSpare = 'z' - 'a' + 2
	place := c % gramGroup
	if c < '0' && place != 0 {
		place = firstSpare + c%(gramGroup-firstSpare)
	}
	return t.then(c).inBucket(t + term(place))
}

// long hashes the long gram at the start of text, and says whether that one is a term.
func long(text []rune) (term, bool) {
	var packed term
	for _, r := range text[:longGram] {
		packed = packed<<12 ^ term(r)
	}
	t := (longGramSeed ^ packed).then(0).then(0)
	return t, uint32(t>>8)%longGramEvery == 0
}

// inCode is the filter's note that a bare code holds t. It spares a query with
// spaces a second walk, for its letters alone, through rows that have no such code.
func (t term) inCode() term { return (t ^ codeSeed).then(0) }

// anchor returns the term that a text holds if needle matches it at this grade or better.
func anchor(needle []rune, grade records.Grade) term {
	start, lengths := wordStartSeed, wordStartLengths
	switch grade {
	case records.WholeValue:
		return wholeValueSeed.thenAll(needle)
	case records.StartOfValue:
		start, lengths = valueStartSeed, valueStartLengths
	}
	longest := 0
	for _, length := range lengths {
		if length <= len(needle) {
			longest = length
		}
	}
	return start.thenAll(needle[:longest])
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}

// A filter is a Bloom filter whose three bits for a term share a word.
type filter []uint64

// newFilter gives the first rows more room, since most of their terms are new.
func newFilter(rows int) filter { return make(filter, rows/2+8*min(rows, 8192)+8) }

func (f filter) place(t term) (word *uint64, bits uint64) {
	return &f[scale(uint64(t), len(f))], 1<<(t>>20&63) | 1<<(t>>26&63) | 1<<(t>>32&63)
}

// add may be called from several goroutines.
func (f filter) add(t term) {
	if word, bits := f.place(t); atomic.LoadUint64(word)&bits != bits {
		atomic.OrUint64(word, bits)
	}
}

func (f filter) mayHold(t term) bool {
	word, bits := f.place(t)
	return *word&bits == bits
}
