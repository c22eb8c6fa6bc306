package index

import (
	"cmp"
	"runtime"
	"slices"
	"sort"
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
)

// buildTables indexes the catalog's pages on all cores. The result does not depend on how many there are.
func buildTables(c *catalog, stem stemmer) *tables {
	gatherers := gather(c, stem)

	merged := make([]postings, shards)
	workers := runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			m := newMerger(c, gatherers)
			for n := w; n < shards; n += workers {
				merged[n] = m.merge(n)
			}
		})
	}
	forms := distinctForms(gatherers)
	wg.Wait()

	t := &tables{postings: concat(merged)}
	t.vocabulary = newVocabulary(forms, &t.postings)
	return t
}

// gather gives each core a run of pages with an equal share of the text.
func gather(c *catalog, stem stemmer) []*gatherer {
	links := c.backlinks()
	before := make([]int, len(c.pages)+1) // bytes of text before each page
	for i := range c.pages {
		before[i+1] = before[i] + 1 + textLength(&c.pages[i])
	}
	gatherers := make([]*gatherer, runtime.GOMAXPROCS(0))
	cut := func(i int) int { return sort.SearchInts(before, before[len(c.pages)]*i/len(gatherers)) }
	var wg sync.WaitGroup
	for i := range gatherers {
		gatherers[i] = newGatherer(stem)
		wg.Go(func() {
			for page, end := cut(i), cut(i+1); page < end; page++ {
				gatherers[i].addPage(c, page, links)
			}
		})
	}
	wg.Wait()
	return gatherers
}

func textLength(page *docs.Page) (n int) {
	for i := range page.Sections {
		n += len(page.Sections[i].Text)
	}
	return n
}

// distinctForms returns in order what the vocabulary should hold.
func distinctForms(gatherers []*gatherer) []form {
	var forms []form
	for _, g := range gatherers {
		for text, stem := range g.stems {
			forms = append(forms, form{text: text, key: stem})
		}
	}
	slices.SortFunc(forms, func(a, b form) int { return cmp.Compare(a.text, b.text) })
	return slices.Compact(forms)
}

// A merger turns the hits of a shard into posting lists.
type merger struct {
	catalog   *catalog
	gatherers []*gatherer
	standings []float32 // by section
	// The length of each text, as a multiple of the average.
	sectionLengths, pageLengths []float32

	hits, spare []hit
	out         postings
}

func newMerger(c *catalog, gatherers []*gatherer) *merger {
	var standings []float32
	for _, g := range gatherers {
		standings = append(standings, g.standings...)
	}
	return &merger{
		catalog:        c,
		gatherers:      gatherers,
		standings:      standings,
		sectionLengths: relativeLengths(len(c.sections), func(i int) int { return len(c.sections[i].Text) }),
		pageLengths:    relativeLengths(len(c.pages), func(i int) int { return textLength(&c.pages[i]) }),
	}
}

func relativeLengths(n int, length func(int) int) []float32 {
	total := 1
	for i := range n {
		total += length(i)
	}
	lengths := make([]float32, n)
	for i := range n {
		lengths[i] = float32(length(i)) * float32(n) / float32(total)
	}
	return lengths
}

func (m *merger) merge(n int) postings {
	m.hits = m.hits[:0]
	for _, g := range m.gatherers {
		for _, chunk := range append(g.hits[n].full, g.hits[n].open) {
			m.hits = append(m.hits, chunk...)
		}
		g.hits[n] = shard{}
	}
	m.sort()

	m.out.reset()
	for rest := m.hits; len(rest) > 0; {
		k, n := rest[0].key(), 1
		for n < len(rest) && rest[n].key() == k {
			n++
		}
		m.listSections(k, rest[:n])
		if k.kind() == kindStem {
			m.listPages(k|kindPageStem, rest[:n])
		}
		rest = rest[n:]
	}
	return concat([]postings{m.out})
}

// sort orders the hits by key with a radix sort, which leaves each key's in the order of their sections.
func (m *merger) sort() {
	const digitBits = 10
	if len(m.hits) < 1<<digitBits/16 { // too few to be worth counting digits for
		slices.SortStableFunc(m.hits, func(a, b hit) int { return cmp.Compare(a.key(), b.key()) })
		return
	}
	m.spare = slices.Grow(m.spare[:0], len(m.hits))[:len(m.hits)]
	for shift := 0; shift < keyBits-8; shift += digitBits {
		var next [1 << digitBits]uint32
		for _, h := range m.hits {
			next[h.key()>>shift%(1<<digitBits)]++
		}
		var start uint32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, h := range m.hits {
			digit := h.key() >> shift % (1 << digitBits)
			m.spare[next[digit]] = h
			next[digit]++
		}
		m.hits, m.spare = m.spare, m.hits
	}
}

func (m *merger) listSections(k key, hits []hit) {
	r := &wordRecipe
	if k.kind() == kindName || k.kind() == kindExactName {
		r = &nameRecipe
	}
	m.out.begin(k)
	for len(hits) > 0 {
		var t tally
		var at uint32
		section, matches := hits[0].section, false
		if hits[0].field() == fieldText {
			at = hits[0].at
		}
		for ; len(hits) > 0 && hits[0].section == section; hits = hits[1:] {
			t[hits[0].field()] += hits[0].weight()
			matches = matches || hits[0].field().matches()
		}
		if t[fieldHeading] > 0 {
			at = 0
		}
		m.out.add(section, newImpact(r.impact(&t, m.sectionLengths[section])*m.standings[section], matches), at)
	}
}

func (m *merger) listPages(k key, hits []hit) {
	m.out.begin(k)
	pageOf := m.catalog.pageOf
	for len(hits) > 0 {
		var t tally
		page := pageOf[hits[0].section]
		for ; len(hits) > 0 && pageOf[hits[0].section] == page; hits = hits[1:] {
			t[hits[0].field()] += hits[0].weight()
		}
		m.out.add(page, newImpact(pageRecipe.impact(&t, m.pageLengths[page]), false), 0)
	}
}
