package memory

import (
	"maps"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

// A typoIndex finds the words of a segment that are one typo away from a given word. Each word is
// cut into thirds and indexed under three keys, each of which leaves out one third: "martin" is
// under ··rtin, ma··in and mart··. A typo changes only one third, so "marxin" still has the key
// ma··in. The exception is a swap across a cut, which appendTypoKeys undoes.
type typoIndex struct {
	words storedRow // each word as one field, in the encoding of a row
	byKey multimap  // from a key to offsets in words
}

const thirds = 3

// newTypoIndex indexes the words of all blocks, and adds their keys to the Bloom filter.
func newTypoIndex(blockWords []map[string]struct{}, bloom bloomFilter) typoIndex {
	all := blockWords[0]
	for _, words := range blockWords[1:] {
		maps.Copy(all, words)
	}
	var words []byte
	for word := range all {
		words = appendField(words, word)
	}
	s, keys := typoIndex{words: storedRow(words)}, 2*len(all)+1
	s.byKey = newMultimap(keys, func(yield func(key, offset uint32) bool) {
		var runes []rune
		for offset := 0; offset < len(s.words); {
			word, next := s.words.field(offset)
			runes = appendRunes(runes[:0], word)
			for third := range thirds {
				key := typoKey(runes, len(runes), third)
				bloom.add(key)
				yield(hashToRange(uint64(key), keys), uint32(offset))
			}
			offset = next
		}
	})
	return s
}

// typoKey returns the key that leaves out one third, for a word of this length that starts and
// ends as typed does. The length differs from that of typed where a character is supposed to have
// been added or dropped.
func typoKey(typed []rune, length, leftOut int) term {
	before, after := length*leftOut/thirds, length-length*(leftOut+1)/thirds
	return typoKeySeed.mix(rune(length*thirds + leftOut)).mixRunes(typed[:before]).mixRunes(typed[len(typed)-after:])
}

// appendCorrections appends every word of the segment that is one typo away from word. It finishes
// each step for all keys before it starts the next, so that their cache misses overlap.
func (s *segment) appendCorrections(dst []string, word string) []string {
	var buf [3*thirds + thirds - 1]term // three keys for each of three lengths, and one for each cut
	keys := slices.DeleteFunc(appendTypoKeys(buf[:0], word), func(key term) bool { return !s.bloom.mayHold(key) })
	offsets := make([]uint32, 0, 64)
	for _, key := range keys {
		offsets = append(offsets, s.typos.byKey.get(hashToRange(uint64(key), s.typos.byKey.keys()))...)
	}
	words := make([]string, 0, 64)
	for _, offset := range offsets {
		other, _ := s.typos.words.field(int(offset))
		words = append(words, other)
	}
	for _, other := range words {
		if records.OneTypoApart(word, other) && !slices.Contains(dst, other) {
			dst = append(dst, other)
		}
	}
	return dst
}

// appendTypoKeys appends the keys under which a correction of word may be: those of words one
// shorter, as long and one longer, and those of word with the two characters around each cut
// swapped.
func appendTypoKeys(dst []term, word string) []term {
	typed := appendRunes(make([]rune, 0, 32), word)
	for length := len(typed) - 1; length <= len(typed)+1; length++ {
		for third := range thirds {
			dst = append(dst, typoKey(typed, length, third))
		}
	}
	for third := 1; third < thirds; third++ {
		across := typed[len(typed)*third/thirds-1:][:2]
		slices.Reverse(across)
		dst = append(dst, typoKey(typed, len(typed), third))
		slices.Reverse(across)
	}
	return dst
}
