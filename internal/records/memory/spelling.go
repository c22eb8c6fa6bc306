package memory

import (
	"maps"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// spelling finds the words of a segment that are one typo from a given one.
// A word is cut in thirds and filed three times, each with one third left out.
// A typo lies within a third, unless it is a swap across a cut, so the other
// two lead to the word.
type spelling struct {
	words string // each ends in a space
	byKey multimap
}

const thirds = 3

func newSpelling(blockWords []map[string]struct{}, known filter) spelling {
	all := blockWords[0]
	for _, words := range blockWords[1:] {
		maps.Copy(all, words)
	}
	s := spelling{words: strings.Join(append(slices.Collect(maps.Keys(all)), ""), " ")}
	keys := len(all) + 1
	s.byKey = group(keys, func(yield func(key, offset uint32) bool) {
		var runes []rune
		offset := 0
		for word := range strings.FieldsSeq(s.words) {
			runes = appendRunes(runes[:0], word)
			for third := range thirds {
				key := spellingKey(runes, len(runes), third)
				known.add(key)
				yield(scale(uint64(key), keys), uint32(offset))
			}
			offset += len(word) + 1
		}
	})
	return s
}

// spellingKey is the key of a word of this length that starts and ends as typed does.
func spellingKey(typed []rune, length, leftOut int) term {
	before, after := length*leftOut/thirds, length-length*(leftOut+1)/thirds
	return spellingSeed.then(rune(length*thirds + leftOut)).thenAll(typed[:before]).thenAll(typed[len(typed)-after:])
}

// appendCorrections appends every word of the segment that is one typo from word.
func (s *segment) appendCorrections(dst []string, word string) []string {
	var buf [32]rune
	typed := appendRunes(buf[:0], word)
	for length := len(typed) - 1; length <= len(typed)+1; length++ {
		for third := range thirds {
			dst = s.appendFiled(dst, spellingKey(typed, length, third), word)
		}
	}
	for third := 1; third < thirds; third++ {
		across := typed[len(typed)*third/thirds-1:][:2]
		slices.Reverse(across)
		dst = s.appendFiled(dst, spellingKey(typed, len(typed), third), word)
		slices.Reverse(across)
	}
	return dst
}

func (s *segment) appendFiled(dst []string, key term, typed string) []string {
	if !s.filter.mayHold(key) {
		return dst
	}
	for _, offset := range s.spelling.byKey.get(scale(uint64(key), s.spelling.byKey.keys())) {
		word, _, _ := strings.Cut(s.spelling.words[offset:], " ")
		if records.OneTypoApart(typed, word) && !slices.Contains(dst, word) {
			dst = append(dst, word)
		}
	}
	return dst
}
