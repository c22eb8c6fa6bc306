package memory

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A term is rare if it has fewer rows than this in a block.
const rareRows = 32

// A list is a set of rows that must hold a candidate: the union of some
// buckets, usually one, or else the scope.
type list struct {
	buckets []uint32
	size    int
	// covers has a bit for each character of the query that the list vouches for.
	covers uint64
}

func (l *list) isScope() bool { return l.buckets == nil }

func (l *list) sameAs(other list) bool {
	return l.size == other.size && slices.Equal(l.buckets, other.buckets)
}

// A plan collects the lists of a query's terms in one segment. Each of its
// methods reports false if the segment lacks a term, and so any match.
type plan struct {
	segment *segment
	lists   []list
	// buckets backs the lists.
	buckets []uint32
	// position counts the characters that have been added.
	position int
	runes    []rune
	order    []uint64
}

func (p *plan) reset(s *segment) {
	p.segment, p.lists, p.buckets, p.position = s, p.lists[:0], p.buckets[:0], 0
}

// add requires a term that vouches for length characters from at, or for something else if length is zero.
func (p *plan) add(t term, at, length int) bool {
	if !p.segment.filter.mayHold(t) {
		return false
	}
	p.addAnyOf(at, length, t)
	return true
}

// addAnyOf requires one of the terms, of which there must be some.
func (p *plan) addAnyOf(at, length int, terms ...term) {
	first, size := len(p.buckets), 0
	for _, t := range terms {
		bucket := p.segment.postings.bucket(t)
		p.buckets, size = append(p.buckets, bucket), size+int(p.segment.postings.sizes[bucket])
	}
	p.lists = append(p.lists, list{p.buckets[first:], size, bits.RotateLeft64(1<<length-1, p.position+at)})
}

// addAnchor requires what a row holds if the last needle matches it at this grade or better.
func (p *plan) addAnchor(grade records.Grade) bool {
	var anchors [2]term
	held := slices.DeleteFunc(appendAnchors(anchors[:0], p.runes, grade), func(t term) bool { return !p.segment.filter.mayHold(t) })
	if len(held) > 0 {
		p.addAnyOf(0, 0, held...)
	}
	return len(held) > 0
}

func (p *plan) addBigram(pair term) bool {
	var group [gramGroup]term
	for i := range group {
		group[i] = pair + term(i)
	}
	p.addAnyOf(0, 2, group[:]...)
	return p.segment.filter.mayHold(pair)
}

// addSubstring requires the terms of needle, which it leaves in p.runes.
func (p *plan) addSubstring(needle string) bool {
	p.runes = appendRunes(p.runes[:0], needle)
	found := p.addGrams(p.runes) && (len(p.runes) > 3 || p.addCharacters(p.runes))
	p.position += len(p.runes)
	return found
}

func (p *plan) addGrams(text []rune) bool {
	if len(text) == 2 {
		return p.addBigram(bigram(text[0], text[1]))
	}
	rare := 0
	for i := 0; i+longGram <= len(text); i++ {
		if gram, picked := long(text[i:]); picked {
			if !p.add(gram, i, longGram) {
				return false
			}
			if p.lists[len(p.lists)-1].size < rareRows*int(p.segment.postings.blocks) {
				rare++
			}
		}
	}
	// Each term costs two cache misses, and two rare ones leave the trigrams nothing to do.
	for i := 0; i+3 <= len(text) && rare < 2; i++ {
		if !p.add(bigram(text[i], text[i+1]).trigram(text[i+2]), i, 3) {
			return false
		}
	}
	return true
}

func (p *plan) addCharacters(text []rune) bool {
	for i, r := range text {
		if !p.add(character(r), i, 1) {
			return false
		}
	}
	return true
}

// addWord requires what a row holds if it holds the word, as it is or in a bare code.
func (p *plan) addWord(word *records.Word) bool {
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

func (s *segment) mayHoldCode(code string) bool {
	var a, b rune
	for i, c := range []rune(code) {
		if i == 1 && !s.filter.mayHold(bigram(b, c).inCode()) || i > 1 && !s.filter.mayHold(bigram(a, b).trigram(c).inCode()) {
			return false
		}
		a, b = b, c
	}
	return true
}

// appendChosen appends the lists worth reading, shortest first. Grams that
// overlap hold much the same rows, so after the first two, whose intersection
// clears out collisions, a list must vouch for something new.
func (p *plan) appendChosen(dst []list) []list {
	// Sorting numbers, each a list's size and then its place, is several times as fast as sorting the lists.
	p.order = p.order[:0]
	for i := range p.lists {
		p.order = append(p.order, uint64(p.lists[i].size)<<32|uint64(i))
	}
	slices.Sort(p.order)
	var covered uint64
	for _, key := range p.order {
		l := &p.lists[uint32(key)]
		// One that holds about every row rules out little, and one that a repeat in the query adds again, nothing.
		if len(dst) > 0 && (l.size >= p.segment.len() || slices.ContainsFunc(dst, l.sameAs)) {
			continue
		}
		if len(dst) < 2 || l.covers == 0 || l.covers&^covered != 0 {
			dst, covered = append(dst, *l), covered|l.covers
		}
	}
	return dst
}
