package memory

import (
	"slices"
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
	// A long gram is far rarer than its trigrams, and one in three is enough to find one in most queries.
	longGram, longGramEvery = 5, 3
)

// A start is a kind of term for how a word or a value begins, at some lengths from two up.
type start struct {
	seed    term
	lengths []int
}

// A few lengths rule out most rows. But if they let one row through for nothing,
// they let through all with its title, so a much repeated one is filed at every length.
var (
	wordStart, repeatedWordStart   = start{wordStartSeed, []int{2}}, start{^wordStartSeed, everyLength}
	valueStart, repeatedValueStart = start{valueStartSeed, []int{2, 3, 6}}, start{^valueStartSeed, everyLength}

	everyLength = []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 24, 32}
)

// of returns the longest term that a text has if it begins with needle.
func (s start) of(needle []rune) term {
	beyond, _ := slices.BinarySearch(s.lengths, len(needle)+1)
	return s.seed.thenAll(needle[:s.lengths[beyond-1]])
}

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

// appendAnchors appends terms of which a text holds one if needle matches it at this grade or better.
func appendAnchors(dst []term, needle []rune, grade records.Grade) []term {
	switch grade {
	case records.WholeValue:
		return append(dst, wholeValueSeed.thenAll(needle))
	case records.StartOfValue:
		return append(dst, valueStart.of(needle), repeatedValueStart.of(needle))
	default:
		return append(dst, wordStart.of(needle), repeatedWordStart.of(needle))
	}
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}
