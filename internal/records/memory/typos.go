package memory

import (
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
)

// A typoIndex finds the words of a segment that are one typo away from a given word. Each word is
// cut into thirds and indexed under three keys, each of which leaves out one third: "martin" is
// under ··rtin, ma··in and mart··. A typo changes only one third, so "marxin" still has the key
// ma··in. The exception is a swap across a cut, which appendTypoKeys undoes.
type typoIndex struct {
	words fields
	byKey multimap // from a key to offsets in words
	keys  bloomFilter
}

const thirds = 3

func (s *segment) indexTypos() {
	all := map[string]struct{}{}
	for row := range uint32(s.len()) {
		for word := range s.row(row).text().WholeWords() {
			if _, known := all[word]; !known {
				all[strings.Clone(word)] = struct{}{} // Without a copy, each comparison would read the row, which may be on disk.
			}
		}
	}
	var words []byte
	for word := range all {
		words = appendField(words, word)
	}
	s.typos = typoIndex{words: fields(words), keys: newBloomFilter(thirds * len(all))}
	keys := 2*len(all) + 1
	s.typos.byKey = newMultimap(keys, func(yield func(key, offset uint32) bool) {
		var runes []rune
		for offset := 0; offset < len(words); {
			word, next := s.typos.words.field(offset)
			runes = appendRunes(runes[:0], word)
			for third := range thirds {
				key := s.typoKey(runes, len(runes), third)
				s.typos.keys.add(key)
				yield(hashToRange(key, keys), uint32(offset))
			}
			offset = next
		}
	})
}

// typoKey returns the key that leaves out one third, for a word of this length that starts and
// ends as typed does. The length differs from that of typed where a character is supposed to have
// been added or dropped.
func (s *segment) typoKey(typed []rune, length, leftOut int) uint64 {
	before, after := length*leftOut/thirds, length-length*(leftOut+1)/thirds
	key := s.seed + uint64(length*thirds+leftOut)<<32
	for _, kept := range [...][]rune{typed[:before], typed[len(typed)-after:]} {
		for _, r := range kept {
			key = (key ^ uint64(r)) * fibonacci
			key ^= key >> 32
		}
	}
	return key
}

// appendCorrections appends every word of the segment that is one typo away from word. It finishes
// each step for all keys before it starts the next, so that their cache misses overlap.
func (s *segment) appendCorrections(dst []string, word string) []string {
	var buf [3*thirds + thirds - 1]uint64 // three keys for each of three lengths, and one for each cut
	keys := slices.DeleteFunc(s.appendTypoKeys(buf[:0], word), func(key uint64) bool { return !s.typos.keys.mayHold(key) })
	offsets := make([]uint32, 0, 64)
	for _, key := range keys {
		offsets = append(offsets, s.typos.byKey.get(hashToRange(key, s.typos.byKey.keys()))...)
	}
	words := make([]string, 0, 64)
	for _, offset := range offsets {
		other, _ := s.typos.words.field(int(offset))
		words = append(words, other)
	}
	for _, other := range words {
		if fold.OneTypoApart(word, other) && !slices.Contains(dst, other) {
			dst = append(dst, other)
		}
	}
	return dst
}

// appendTypoKeys appends the keys under which a correction of word may be: those of words one
// shorter, as long and one longer, and those of word with the two characters around each cut
// swapped.
func (s *segment) appendTypoKeys(dst []uint64, word string) []uint64 {
	typed := appendRunes(make([]rune, 0, 32), word)
	for length := len(typed) - 1; length <= len(typed)+1; length++ {
		for third := range thirds {
			dst = append(dst, s.typoKey(typed, length, third))
		}
	}
	for third := 1; third < thirds; third++ {
		across := typed[len(typed)*third/thirds-1:][:2]
		slices.Reverse(across)
		dst = append(dst, s.typoKey(typed, len(typed), third))
		slices.Reverse(across)
	}
	return dst
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}
