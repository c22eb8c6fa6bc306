package index

import (
	"bytes"
	"cmp"
	"container/heap"
	"slices"
)

// sumVocabularies merges the words of added, and takes away the counts in removed.
// A word whose count comes to zero is left out.
func sumVocabularies(added, removed []*vocabulary) *vocabulary {
	var pending cursors
	var words, letters int
	for i, v := range slices.Concat(added, removed) {
		if v.len() > 0 {
			pending = append(pending, cursor{vocabulary: v, isRemoved: i >= len(added)})
		}
		words, letters = max(words, v.len()), max(letters, len(v.letters))
	}
	heap.Init(&pending)
	// The sum is seldom much larger than the largest of its terms.
	sum := newVocabulary(words+words/16, letters+letters/16)
	for len(pending) > 0 {
		first, count := pending[0], uint32(0)
		for len(pending) > 0 && first.compare(&pending[0]) == 0 {
			count += pending.take()
		}
		if count > 0 {
			sum.add(first.word(first.at), first.stems[first.at], count)
		}
	}
	sum.known = newStemTable(sum)
	return sum
}

// A cursor is at the first word of a vocabulary that has not been merged.
type cursor struct {
	*vocabulary
	at        int
	isRemoved bool
}

func (a *cursor) compare(b *cursor) int {
	if a.prefixes[a.at] != b.prefixes[b.at] {
		return cmp.Compare(a.prefixes[a.at], b.prefixes[b.at])
	}
	return cmp.Or(bytes.Compare(a.word(a.at), b.word(b.at)), cmp.Compare(a.stems[a.at], b.stems[b.at]))
}

// cursors is a heap, whose top has the word that sorts first.
type cursors []cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)   { *h = append(*h, c.(cursor)) }

func (h *cursors) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

func (h cursors) Less(i, j int) bool { return h[i].compare(&h[j]) < 0 }

// take moves the top cursor on, and returns what its word adds to the sum. A removal wraps around, as the sum does.
func (h *cursors) take() uint32 {
	c := &(*h)[0]
	count := c.counts[c.at]
	if c.isRemoved {
		count = -count
	}
	c.at++
	if c.at == c.len() {
		heap.Pop(h)
	} else {
		heap.Fix(h, 0)
	}
	return count
}
