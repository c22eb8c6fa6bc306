package memory

import (
	"slices"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/records"
)

// A term is the hash of an n-gram, a prefix, a word or a value. Its low bits choose its bucket,
// and its high bits its place in the Bloom filter.
type term uint64

// Each kind of term hashes from a seed of its own.
const (
	unigramSeed term = 0x243f6a8885a308d3 * (iota + 1) % (1 << 64)
	gramSeed
	longGramSeed
	wordPrefixSeed
	valuePrefixSeed
	wholeValueSeed
	wholeWordSeed
	typoKeySeed
	codeSeed
)

const (
	// Each bigram owns this many consecutive buckets, over which the trigrams that start with it
	// are spread. That is one for each Latin letter, and six to spare.
	bigramBuckets = 32
	// A 5-gram is far rarer than its trigrams, so it leaves fewer candidates. Only one in three is
	// indexed, which gives most long queries one. Indexing more was faster, but took the
	// benchmark's index over 350 bytes a record.
	longGramLength, longGramSampling = 5, 3
)

// A prefixKind is a family of terms for the prefixes of a word or a value. Only prefixes of the
// listed lengths are indexed.
type prefixKind struct {
	seed    term
	lengths []int
}

// Indexing a few lengths saves memory, and leaves few false positives. But a false positive is
// costly where thousands of rows share its title, because each of them is one too and must be
// graded. So the rows of a repeated title are indexed at nearly every length, under seeds of their
// own. The lengths are a judgement between size and speed.
var (
	wordPrefix, repeatedWordPrefix   = prefixKind{wordPrefixSeed, []int{2}}, prefixKind{^wordPrefixSeed, everyLength}
	valuePrefix, repeatedValuePrefix = prefixKind{valuePrefixSeed, []int{2, 3, 6}}, prefixKind{^valuePrefixSeed, everyLength}

	everyLength = []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 24, 32}
)

// longestTerm returns the term for the longest indexed prefix of needle, which must have at least
// two characters.
func (k prefixKind) longestTerm(needle []rune) term {
	beyond, _ := slices.BinarySearch(k.lengths, len(needle)+1)
	return k.seed.mixRunes(needle[:k.lengths[beyond-1]])
}

// mix hashes one more character into t, by Fibonacci hashing.
func (t term) mix(r rune) term {
	t = (t ^ term(r)) * 0x9e3779b97f4a7c15
	return t ^ t>>32
}

func (t term) mixRunes(text []rune) term {
	for _, r := range text {
		t = t.mix(r)
	}
	return t
}

func (t term) mixString(text string) term {
	for _, r := range text {
		t = t.mix(r)
	}
	return t
}

// inBucket returns t with the bits that choose its bucket replaced.
func (t term) inBucket(bucket term) term {
	const bucketBits = 1<<maxBucketBits - 1
	return t&^bucketBits | bucket&bucketBits
}

func unigram(r rune) term { return unigramSeed.mix(r) }

// bigram returns a term in the first of the bigram's buckets. ASCII bigrams have the longest
// posting lists, so they are numbered and not hashed: in a segment with the full number of
// buckets, no two bigrams of letters and digits collide.
func bigram(a, b rune) term {
	t := gramSeed.mix(a).mix(b)
	if a|b >= utf8.RuneSelf {
		return t &^ (bigramBuckets - 1)
	}
	pair := sixBitCode(a)<<6 | sixBitCode(b)
	// A small segment uses only the low bits, so the first character is mixed into those too.
	return t.inBucket((pair ^ pair>>6) * bigramBuckets)
}

// sixBitCode numbers an ASCII character from 0 to 63. Space, digits and common
// punctuation keep their codes, 32 to 63. The characters from 64 up lose bit 5 and so
// land on 0 to 31, where the letters collide only with capitals and control
// characters, which folded text hardly has.
func sixBitCode(r rune) term { return term(r &^ (r >> 1 & 32) & 63) }

// trigram extends the bigram t by c, and chooses one of the bigram's buckets. The letters a to z
// take places 1 to 26, common punctuation shares the five after those, and place 0 is for a space
// or the end of the value, where c is zero. Other characters share with these.
func (t term) trigram(c rune) term {
	const firstSpare = 'z' - 'a' + 2
	place := c % bigramBuckets
	if c < '0' && place != 0 {
		place = firstSpare + c%(bigramBuckets-firstSpare)
	}
	return t.mix(c).inBucket(t + term(place))
}

// longGram returns the term of the long gram at the start of text, and whether it is among those
// that are sampled for the index.
func longGram(text []rune) (term, bool) {
	// Packing the characters into one number takes fewer multiplications than mixing in each.
	var packed term
	for _, r := range text[:longGramLength] {
		packed = packed<<12 ^ term(r)
	}
	t := (longGramSeed ^ packed).mix(0).mix(0)
	return t, uint32(t>>8)%longGramSampling == 0
}

// bareCodeMarker returns a term that records, in the Bloom filter only, that t occurs in a bare
// code: the letters and digits of a value such as a phone number. A query with spaces or
// punctuation is also searched for as a bare code, and the marker lets segments that have no such
// code skip that second search.
func (t term) bareCodeMarker() term { return (t ^ codeSeed).mix(0) }

// appendAnchors appends the anchors of a grade. Any row that matches needle at that grade or a
// better one has at least one of these terms.
func appendAnchors(dst []term, needle []rune, grade records.Grade) []term {
	switch grade {
	case records.WholeValue:
		return append(dst, wholeValueSeed.mixRunes(needle))
	case records.StartOfValue:
		return append(dst, valuePrefix.longestTerm(needle), repeatedValuePrefix.longestTerm(needle))
	default:
		return append(dst, wordPrefix.longestTerm(needle), repeatedWordPrefix.longestTerm(needle))
	}
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}
