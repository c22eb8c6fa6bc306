package index

import (
	"encoding/binary"
	"slices"
	"sort"
)

// A vocabulary is the pages' folded words in order. It completes a half-typed
// word, and gives a query its stems without running the stemmer.
type vocabulary struct {
	letters []byte
	// By word:
	ends   []uint32 // in letters
	stems  []key
	counts []uint32 // of the sections that have the stem
	// heads is not stored. Searching it takes far fewer cache misses than searching the words.
	heads []uint64
}

func newVocabulary(forms []form, p *postings) vocabulary {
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

// head is a word's first eight bytes, as a number that sorts as they do.
func head[W string | []byte](word W) uint64 {
	var first [8]byte
	copy(first[:], word)
	return binary.BigEndian.Uint64(first[:])
}

func (v *vocabulary) fillHeads() {
	v.heads = make([]uint64, len(v.ends))
	for i := range v.heads {
		v.heads[i] = head(v.word(i))
	}
}

// from returns the first word that does not come before text.
func (v *vocabulary) from(text string) int {
	first, _ := slices.BinarySearch(v.heads, head(text))
	return v.skip(first, func(word []byte) bool { return string(word) < text })
}

// skip returns the end of the run of words, from first on, for which holds is true. Runs are mostly short.
func (v *vocabulary) skip(first int, holds func(word []byte) bool) int {
	reach := 1
	for first+reach < len(v.ends) && holds(v.word(first+reach-1)) {
		reach *= 4
	}
	return first + sort.Search(min(reach, len(v.ends)-first), func(i int) bool { return !holds(v.word(first + i)) })
}

func (v *vocabulary) knownStem(folded string) (key, bool) {
	if i := v.from(folded); i < len(v.ends) && string(v.word(i)) == folded {
		return v.stems[i], true
	}
	return 0, false
}

// starting returns the range of the words that start with prefix.
func (v *vocabulary) starting(prefix string) (first, end int) {
	first = v.from(prefix)
	return first, v.skip(first, func(word []byte) bool { return string(word[:min(len(word), len(prefix))]) == prefix })
}
