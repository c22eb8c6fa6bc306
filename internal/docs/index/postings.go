package index

import (
	"math/bits"
	"slices"
)

// An impact says how strongly a section or page has a key, from 2 to 255. Its lowest bit is a
// flag, which is set if the key is in a field that can make the section match.
type impact uint8

// newImpact quantizes a strength to seven bits, above the flag. Strengths seldom near 1, so the
// scale is stretched to reach its top at 0.9.
func newImpact(strength float32, matches bool) impact {
	i := impact(1+min(126, float32(strength*140))) << 1
	if matches {
		i |= 1
	}
	return i
}

func (i impact) matches() bool { return i&1 == 1 }

// postings holds every posting list, end to end.
type postings struct {
	// By list, in the order of the keys:
	keys   []key
	starts []uint32

	// By posting:
	ids     []uint32 // of sections or of pages, rising within a list
	impacts []impact
	offsets []uint32 // of the key's first occurrence in the text; 0 if there is none, or the heading has the key

	// directory[k>>shift] is the first list whose key has the same top bits as k.
	directory []uint32
	shift     int
}

func (p *postings) reset() {
	*p = postings{keys: p.keys[:0], starts: p.starts[:0], ids: p.ids[:0], impacts: p.impacts[:0], offsets: p.offsets[:0]}
}

func (p *postings) begin(k key) {
	p.keys, p.starts = append(p.keys, k), append(p.starts, uint32(len(p.ids)))
}

func (p *postings) add(id uint32, i impact, offset uint32) {
	p.ids, p.impacts, p.offsets = append(p.ids, id), append(p.impacts, i), append(p.offsets, offset)
}

// concat copies parts, whose keys rise from one to the next, into arrays of just the right size.
func concat(parts []postings) postings {
	var lists, total int
	for i := range parts {
		lists, total = lists+len(parts[i].keys), total+len(parts[i].ids)
	}
	p := postings{
		keys: make([]key, 0, lists), starts: make([]uint32, 0, lists),
		ids: make([]uint32, 0, total), impacts: make([]impact, 0, total), offsets: make([]uint32, 0, total),
	}
	for i := range parts {
		part := &parts[i]
		for _, start := range part.starts {
			p.starts = append(p.starts, start+uint32(len(p.ids)))
		}
		p.keys = append(p.keys, part.keys...)
		p.ids = append(p.ids, part.ids...)
		p.impacts = append(p.impacts, part.impacts...)
		p.offsets = append(p.offsets, part.offsets...)
	}
	return p
}

// fillDirectory sizes the directory for two to four keys an entry. Keys are hashes, so they spread
// evenly.
func (p *postings) fillDirectory() {
	width := bits.Len(uint(len(p.keys) / 4))
	p.shift = keyBits - width
	p.directory = make([]uint32, 1<<width+1)
	for _, k := range p.keys {
		p.directory[k>>p.shift+1]++
	}
	for i := 1; i < len(p.directory); i++ {
		p.directory[i] += p.directory[i-1]
	}
}

// A postingList is the range of the postings that belongs to one key. The zero value is empty.
type postingList struct{ start, end uint32 }

func (l postingList) len() int { return int(l.end - l.start) }

// list returns the posting list of the i-th key.
func (p *postings) list(i int) postingList {
	if i+1 == len(p.starts) {
		return postingList{p.starts[i], uint32(len(p.ids))}
	}
	return postingList{p.starts[i], p.starts[i+1]}
}

// find returns the posting list of k, which is empty if the index lacks k.
func (p *postings) find(k key) postingList {
	entry := k >> p.shift
	for i, end := p.directory[entry], p.directory[entry+1]; i < end; i++ {
		if p.keys[i] == k {
			return p.list(int(i))
		}
	}
	return postingList{}
}

// seek returns the position of a section's posting in l.
func (p *postings) seek(l postingList, section uint32) (int, bool) {
	i, found := slices.BinarySearch(p.ids[l.start:l.end], section)
	return int(l.start) + i, found
}
