package memory

import (
	"maps"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

// spelling finds the words of a segment that are one typo from a given one.
// A word is cut in thirds and filed three times, each with one third left out.
// A typo lies within a third, unless it is a swap across a cut, so the other
// two lead to the word.
type spelling struct {
	words stored // a field for each
	byKey multimap
}

const thirds = 3

func newSpelling(blockWords []map[string]struct{}, known filter) spelling {
	all := blockWords[0]
	for _, words := range blockWords[1:] {
		maps.Copy(all, words)
	}
	var words []byte
	for word := range all {
		words = appendField(words, word)
	}
	s, keys := spelling{words: stored(words)}, 2*len(all)+1
	s.byKey = group(keys, func(yield func(key, offset uint32) bool) {
		var runes []rune
		for offset := 0; offset < len(s.words); {
			word, next := s.words.field(offset)
			runes = appendRunes(runes[:0], word)
			for third := range thirds {
				key := spellingKey(runes, len(runes), third)
				known.add(key)
				yield(scale(uint64(key), keys), uint32(offset))
			}
			offset = next
		}
	})
	return s
}

// spellingKey is the key of a word of this length that starts and ends as typed does.
func spellingKey(typed []rune, length, leftOut int) term {
	before, after := length*leftOut/thirds, length-length*(leftOut+1)/thirds
	return spellingSeed.then(rune(length*thirds + leftOut)).thenAll(typed[:before]).thenAll(typed[len(typed)-after:])
}

// appendCorrections appends every word of the segment that is one typo from
// word. It goes through all keys a step at a time, so that their cache misses overlap.
func (s *segment) appendCorrections(dst []string, word string) []string {
	var buf [3*thirds + thirds - 1]term
	keys := slices.DeleteFunc(appendSpellingKeys(buf[:0], word), func(key term) bool { return !s.filter.mayHold(key) })
	filed := make([]uint32, 0, 64)
	for _, key := range keys {
		filed = append(filed, s.spelling.byKey.get(scale(uint64(key), s.spelling.byKey.keys()))...)
	}
	words := make([]string, 0, 64)
	for _, offset := range filed {
		other, _ := s.spelling.words.field(int(offset))
		words = append(words, other)
	}
	for _, other := range words {
		if records.OneTypoApart(word, other) && !slices.Contains(dst, other) {
			dst = append(dst, other)
		}
	}
	return dst
}

func appendSpellingKeys(dst []term, word string) []term {
	typed := appendRunes(make([]rune, 0, 32), word)
	for length := len(typed) - 1; length <= len(typed)+1; length++ {
		for third := range thirds {
			dst = append(dst, spellingKey(typed, length, third))
		}
	}
	for third := 1; third < thirds; third++ {
		across := typed[len(typed)*third/thirds-1:][:2]
		slices.Reverse(across)
		dst = append(dst, spellingKey(typed, len(typed), third))
		slices.Reverse(across)
	}
	return dst
}
