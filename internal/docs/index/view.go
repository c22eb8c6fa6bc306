package index

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
)

// A view is the index of the pages that some callers may see. It is made from those
// pages alone, which is why no other page can have any effect on its answers.
type view struct {
	// pages come in the order of their sources, and places says where each is indexed.
	pages  []page
	places []place
	parts  []part

	sections  int
	addresses addressBook
	editions  editions
	twins     twins
	languages []language
	// names filters the names in the parts' own tables, and linked all the keys in their inbounds.
	names, linked keyFilter
	// ownBytes estimates the memory that the view does not share with the parts that it reused.
	ownBytes int

	vectors   vectorCache
	searchers sync.Pool
}

// A place says where a page is indexed.
type place struct {
	part, page uint32
	// firstNumber is the number of the page's first section, counting all the view's in reading order.
	firstNumber uint32
}

// A sectionRef names a section by its part, and by its id in that part's segment.
type sectionRef struct{ part, id uint32 }

func (a sectionRef) compare(b sectionRef) int {
	return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.id, b.id))
}

// earlierWork is what other views have built, from which a new view takes whatever fits. It has no effect on the view's answers.
type earlierWork struct {
	parts     []part
	languages []language
}

func newView(pages []page, synonyms [][]string, from earlierWork) *view {
	v := &view{pages: pages, places: make([]place, len(pages)), parts: partition(pages, from.parts)}
	for i := range v.parts {
		for j, n := range v.parts[i].pages {
			v.places[n] = place{part: uint32(i), page: uint32(j)}
		}
	}
	for n := range pages {
		v.places[n].firstNumber = uint32(v.sections)
		v.sections += pages[n].Len()
	}
	v.indexNewParts()
	v.addresses = newAddressBook(pages)
	v.indexLinks(from.parts)
	v.names = newKeyFilter(v.parts, func(p *part) *postings { return &p.postings })
	v.linked = newKeyFilter(v.parts, func(p *part) *postings { return &p.inbound.postings })
	v.editions = newEditions(v)
	if len(v.editions) > 1 {
		v.twins = newTwins(v)
	}
	v.languages = newLanguages(v, synonyms, from.languages)
	v.ownBytes = v.weigh(from.parts)
	v.searchers.New = func() any { return newSearcher(v) }
	return v
}

func (v *view) indexNewParts() {
	inParallel(len(v.parts), func(n int, stems *stemCache) {
		p := &v.parts[n]
		if p.segment != nil {
			return
		}
		members := make([]page, len(p.pages))
		for i, n := range p.pages {
			members[i] = v.pages[n]
		}
		p.segment = newSegment(members, stems.in(members[0].Language))
	})
}

// weigh computes ownBytes.
func (v *view) weigh(reused []part) int {
	const perPage, perSection, perWord = 120, 16, 56
	shared := make(map[*postings]bool)
	for _, p := range reused {
		shared[&p.postings] = true
		shared[&p.inbound.postings] = true
	}
	bytes := perPage*len(v.pages) + perSection*v.sections
	for i := range v.languages {
		bytes += perWord * v.languages[i].vocabulary.len()
	}
	for _, p := range v.parts {
		if !shared[&p.inbound.postings] {
			bytes += p.inbound.postings.bytes()
		}
		if !shared[&p.postings] {
			bytes += 2 * p.postings.bytes() // The view's own cut of the pages takes about as much as their index.
		}
	}
	return bytes
}

// pageNumber returns the place of a section's page among the view's, and the section's place on that page.
func (v *view) pageNumber(s sectionRef) (page uint32, section int) {
	p := &v.parts[s.part]
	own := p.pageOf[s.id]
	return p.pages[own], int(s.id - p.firstOf[own])
}

// page returns a section's page, and the section's place on it.
func (v *view) page(s sectionRef) (*docs.Packed, int) {
	n, i := v.pageNumber(s)
	return v.pages[n].Packed, i
}

// number returns a section's place in reading order.
func (v *view) number(s sectionRef) uint32 {
	n, i := v.pageNumber(s)
	return v.places[n].firstNumber + uint32(i)
}

// compareOrder compares two sections' places in reading order.
func (v *view) compareOrder(a, b sectionRef) int { return cmp.Compare(v.number(a), v.number(b)) }

// firstSection returns the section that opens the n-th page.
func (v *view) firstSection(n uint32) sectionRef {
	at := v.places[n]
	return sectionRef{at.part, v.parts[at.part].firstOf[at.page]}
}

// indexOrAppend returns the place of item in a list, to which it is added if it is new.
func indexOrAppend[S ~[]T, T comparable](list *S, item T) int {
	if i := slices.Index(*list, item); i >= 0 {
		return i
	}
	*list = append(*list, item)
	return len(*list) - 1
}
