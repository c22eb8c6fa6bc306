package index

import (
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

// from returns the first word that does not come before text.
func (v *vocabulary) from(text string) int {
	return sort.Search(len(v.ends), func(i int) bool { return string(v.word(i)) >= text })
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
	return first, first + sort.Search(len(v.ends)-first, func(i int) bool {
		word := v.word(first + i)
		return len(word) < len(prefix) || string(word[:len(prefix)]) != prefix
	})
}
