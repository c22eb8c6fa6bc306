package memory

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A term is rare if its list has fewer rows than this for each block. Measured as the constants in
// intersection.go were, 8 and 128 did as well, and counting no term as rare took 5% longer.
const rareRows = 32

// A postingList is one operand of an intersection. It is the union of the lists of some buckets,
// usually just one. If it has no buckets, it stands for the caller's scope.
type postingList struct {
	buckets []uint32
	size    int // in rows
	// covers has a bit for each character of the query that the list's term spans. Positions past
	// 63 wrap around.
	covers uint64
}

func (l *postingList) isScope() bool { return l.buckets == nil }

func (l *postingList) sameAs(other postingList) bool {
	return l.size == other.size && slices.Equal(l.buckets, other.buckets)
}

// requiredLists collects the posting lists, in one segment, that a row must be in to match a
// query. Its add methods return false if the Bloom filter shows that the segment lacks a term, in
// which case no row can match.
type requiredLists struct {
	segment *segment
	lists   []postingList
	// buckets is the memory that the lists' buckets point into.
	buckets []uint32
	// position is the number of characters in the substrings added so far.
	position int
	runes    []rune   // the last substring added
	order    []uint64 // a buffer for appendSelected
}

func (p *requiredLists) reset(s *segment) {
	p.segment, p.lists, p.buckets, p.position = s, p.lists[:0], p.buckets[:0], 0
}

// add requires a term that spans length characters of the substring, starting at at. The length is
// zero for a term that is not an n-gram.
func (p *requiredLists) add(t term, at, length int) bool {
	if !p.segment.bloom.mayHold(t) {
		return false
	}
	p.addAnyOf(at, length, t)
	return true
}

// addAnyOf requires at least one of the terms, which must not be empty.
func (p *requiredLists) addAnyOf(at, length int, terms ...term) {
	first, size := len(p.buckets), 0
	for _, t := range terms {
		bucket := p.segment.postings.bucket(t)
		p.buckets, size = append(p.buckets, bucket), size+int(p.segment.postings.sizes[bucket])
	}
	p.lists = append(p.lists, postingList{
		buckets: p.buckets[first:],
		size:    size,
		covers:  bits.RotateLeft64(1<<length-1, p.position+at),
	})
}

// addAnchor narrows the candidates to the rows that may match the last substring at this grade or
// better.
func (p *requiredLists) addAnchor(grade records.Grade) bool {
	var anchors [2]term
	held := slices.DeleteFunc(appendAnchors(anchors[:0], p.runes, grade), func(t term) bool { return !p.segment.bloom.mayHold(t) })
	if len(held) > 0 {
		p.addAnyOf(0, 0, held...)
	}
	return len(held) > 0
}

// addBigram requires any trigram that starts with the bigram, which has no list of its own.
func (p *requiredLists) addBigram(pair term) bool {
	var group [bigramBuckets]term
	for i := range group {
		group[i] = pair + term(i)
	}
	p.addAnyOf(0, 2, group[:]...)
	return p.segment.bloom.mayHold(pair)
}

// addSubstring requires the n-grams of needle, and leaves needle in p.runes. A needle of up to
// three characters has at most one gram, so its unigrams are required too, to weed out that gram's
// hash collisions.
func (p *requiredLists) addSubstring(needle string) bool {
	p.runes = appendRunes(p.runes[:0], needle)
	found := p.addGrams(p.runes) && (len(p.runes) > 3 || p.addUnigrams(p.runes))
	p.position += len(p.runes)
	return found
}

func (p *requiredLists) addGrams(text []rune) bool {
	if len(text) == 2 {
		return p.addBigram(bigram(text[0], text[1]))
	}
	rare := 0
	for i := 0; i+longGramLength <= len(text); i++ {
		if gram, picked := longGram(text[i:]); picked {
			if !p.add(gram, i, longGramLength) {
				return false
			}
			if p.lists[len(p.lists)-1].size < rareRows*int(p.segment.postings.blocks) {
				rare++
			}
		}
	}
	// Looking up a term costs two cache misses, and after two rare long grams the trigrams would
	// rule out next to nothing, so they are skipped.
	for i := 0; i+3 <= len(text) && rare < 2; i++ {
		if !p.add(bigram(text[i], text[i+1]).trigram(text[i+2]), i, 3) {
			return false
		}
	}
	return true
}

func (p *requiredLists) addUnigrams(text []rune) bool {
	for i, r := range text {
		if !p.add(unigram(r), i, 1) {
			return false
		}
	}
	return true
}

// addWord requires the terms that a row has if it contains the word, either as it was typed or in
// a bare code. Where both may be, only the runs of letters and digits are common to the two.
func (p *requiredLists) addWord(word *records.Word) bool {
	if word.Code == "" || word.Code == word.Text || !p.segment.mayHoldCode(word.Code) {
		return p.addSubstring(word.Text)
	}
	for run := range strings.FieldsFuncSeq(word.Text, func(r rune) bool { return !fold.InCode(r) }) {
		if !p.addSubstring(run) {
			return false
		}
	}
	return true
}

// mayHoldCode reports whether some bare code of the segment may contain code. It asks the Bloom
// filter for the markers of the first bigram and of every trigram.
func (s *segment) mayHoldCode(code string) bool {
	var a, b rune
	for i, c := range []rune(code) {
		if i == 1 && !s.bloom.mayHold(bigram(b, c).bareCodeMarker()) || i > 1 && !s.bloom.mayHold(bigram(a, b).trigram(c).bareCodeMarker()) {
			return false
		}
		a, b = b, c
	}
	return true
}

// appendSelected appends the lists that are worth reading, shortest first. The two shortest are
// always taken, since their intersection removes most hash collisions. Overlapping grams hold much
// the same rows, so a further gram is taken only if it covers a character that those before it do
// not.
func (p *requiredLists) appendSelected(dst []postingList) []postingList {
	// Each number packs a list's size above its index, because numbers sort faster than structs.
	p.order = p.order[:0]
	for i := range p.lists {
		p.order = append(p.order, uint64(p.lists[i].size)<<32|uint64(i))
	}
	slices.Sort(p.order)
	var covered uint64
	for _, key := range p.order {
		l := &p.lists[uint32(key)]
		// A list of about every row rules out little, and a second copy of a list rules out
		// nothing.
		if len(dst) > 0 && (l.size >= p.segment.len() || slices.ContainsFunc(dst, l.sameAs)) {
			continue
		}
		if len(dst) < 2 || l.covers == 0 || l.covers&^covered != 0 {
			dst, covered = append(dst, *l), covered|l.covers
		}
	}
	return dst
}
