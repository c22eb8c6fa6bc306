package index

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sort"
	"strings"

	"github.com/dowser-search/dowser/internal/codec"
)

// A vocabulary is the sorted list of the pages' folded words. It completes a half-typed word, and
// gives a query its stems without running the stemmer.
type vocabulary struct {
	letters []byte // all words, end to end
	// By word:
	ends   []uint32 // in letters
	stems  []key
	counts []uint32 // of the word's uses
	// prefixes holds each word's sortPrefix, since a binary search of those has fewer cache misses
	// than one of the words.
	prefixes []uint64
	// known is filled in only for the sum that a view searches.
	known stemTable
}

func newVocabulary(words, letters int) *vocabulary {
	return &vocabulary{
		letters: make([]byte, 0, letters), ends: make([]uint32, 0, words),
		stems: make([]key, 0, words), counts: make([]uint32, 0, words), prefixes: make([]uint64, 0, words),
	}
}

// add appends a word, which must not sort before the last.
func (v *vocabulary) add(word []byte, stem key, count uint32) {
	v.letters, v.prefixes = append(v.letters, word...), append(v.prefixes, sortPrefix(word))
	v.ends, v.stems, v.counts = append(v.ends, uint32(len(v.letters))), append(v.stems, stem), append(v.counts, count)
}

func (v *vocabulary) len() int { return len(v.ends) }

func (v *vocabulary) word(i int) []byte {
	if i == 0 {
		return v.letters[:v.ends[0]]
	}
	return v.letters[v.ends[i-1]:v.ends[i]]
}

// text is word as a string, which shares the vocabulary's memory.
func (v *vocabulary) text(i int) string { return codec.View(v.word(i)) }

// sortPrefix returns a word's first eight bytes as a number that sorts as they do.
func sortPrefix[W string | []byte](word W) uint64 {
	var first [8]byte
	copy(first[:], word)
	return binary.BigEndian.Uint64(first[:])
}

// lowerBound returns the index of the first word that does not sort before text.
func (v *vocabulary) lowerBound(text string) int {
	first := countBelow(v.prefixes, sortPrefix(text))
	if len(text) <= 8 {
		return first
	}
	return v.gallop(first, func(word []byte) bool { return string(word) < text })
}

// countBelow is a binary search with no branch but the loop's. Those of slices.BinarySearch are mispredicted half of the time.
func countBelow(sorted []uint64, limit uint64) int {
	first := 0
	for n := len(sorted); n > 0; n /= 2 {
		_, isBelow := bits.Sub64(sorted[first+n/2], limit, 0)
		first += (n - n/2) & -int(isBelow)
	}
	return first
}

// gallop returns the end of the run of words, starting at first, for which holds is true. Most
// runs are short, so it takes growing steps before its binary search.
func (v *vocabulary) gallop(first int, holds func(word []byte) bool) int {
	reach := 1
	for first+reach < len(v.ends) && holds(v.word(first+reach-1)) {
		reach *= 4
	}
	return first + sort.Search(min(reach, len(v.ends)-first), func(i int) bool { return !holds(v.word(first + i)) })
}

func (v *vocabulary) knownStem(folded string) (key, bool) {
	w := v.known.slot(wordHash(folded))
	return w.stem, w.hash != 0
}

// withPrefix returns the range of the words that start with prefix.
func (v *vocabulary) withPrefix(prefix string) (first, end int) {
	first = v.lowerBound(prefix)
	return first, v.gallop(first, func(word []byte) bool { return string(word[:min(len(word), len(prefix))]) == prefix })
}

func (v *vocabulary) has(folded string) bool {
	_, known := v.knownStem(folded)
	return known
}

func (v *vocabulary) hasPrefix(prefix string) bool {
	i := v.lowerBound(prefix)
	return i < v.len() && strings.HasPrefix(v.text(i), prefix)
}

// prefixesOf yields the length and the stem of each shorter word that text starts with.
func (v *vocabulary) prefixesOf(text string) iter.Seq2[int, key] {
	return func(yield func(int, key) bool) {
		v.known.foreseePrefixes(text)
		for n := 1; n < len(text); n++ {
			if stem, known := v.knownStem(text[:n]); known && !yield(n, stem) {
				return
			}
		}
	}
}

// hasHalvesOf reports whether text is two words of three bytes or more, run together.
func (v *vocabulary) hasHalvesOf(text string) bool {
	for cut := range v.prefixesOf(text) {
		if min(cut, len(text)-cut) >= 3 && v.has(text[cut:]) {
			return true
		}
	}
	return false
}
