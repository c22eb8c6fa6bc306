package index

import (
	"encoding/binary"
	"slices"
	"sort"
)

// A vocabulary is the sorted list of the pages' folded words. It completes a half-typed word, and
// gives a query its stems without running the stemmer.
type vocabulary struct {
	letters []byte // all words, end to end
	// By word:
	ends   []uint32 // in letters
	stems  []key
	counts []uint32 // of the sections that have the stem
	// prefixes holds each word's sortPrefix, since a binary search of those has fewer cache misses
	// than one of the words. It is not stored, but made by fillPrefixes.
	prefixes []uint64
}

func newVocabulary(forms []wordForm, p *postings) vocabulary {
	p.fillDirectory()
	var v vocabulary
	for _, f := range forms {
		if n := p.find(f.key).len(); n > 0 {
			v.letters = append(v.letters, f.text...)
			v.ends = append(v.ends, uint32(len(v.letters)))
			v.stems = append(v.stems, f.key)
			v.counts = append(v.counts, uint32(n))
		}
	}
	return v
}

func (v *vocabulary) word(i int) []byte {
	if i == 0 {
		return v.letters[:v.ends[0]]
	}
	return v.letters[v.ends[i-1]:v.ends[i]]
}

// sortPrefix returns a word's first eight bytes as a number that sorts as they do.
func sortPrefix[W string | []byte](word W) uint64 {
	var first [8]byte
	copy(first[:], word)
	return binary.BigEndian.Uint64(first[:])
}

func (v *vocabulary) fillPrefixes() {
	v.prefixes = make([]uint64, len(v.ends))
	for i := range v.prefixes {
		v.prefixes[i] = sortPrefix(v.word(i))
	}
}

// lowerBound returns the index of the first word that does not sort before text.
func (v *vocabulary) lowerBound(text string) int {
	first, _ := slices.BinarySearch(v.prefixes, sortPrefix(text))
	return v.gallop(first, func(word []byte) bool { return string(word) < text })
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
	if i := v.lowerBound(folded); i < len(v.ends) && string(v.word(i)) == folded {
		return v.stems[i], true
	}
	return 0, false
}

// withPrefix returns the range of the words that start with prefix.
func (v *vocabulary) withPrefix(prefix string) (first, end int) {
	first = v.lowerBound(prefix)
	return first, v.gallop(first, func(word []byte) bool { return string(word[:min(len(word), len(prefix))]) == prefix })
}
