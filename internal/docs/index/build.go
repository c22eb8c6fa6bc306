package index

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sort"
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// maxWorkers bounds the cores that a build uses, since each keeps a vocabulary of its own.
const maxWorkers = 8

// buildTables indexes the catalog's pages on several cores. The result does not depend on how many there are.
func buildTables(c *catalog, stem stemmer) *tables {
	defer heap.Spare()()
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	gatherers := gather(c, stem, workers)
	forms := distinctForms(gatherers)

	merged := make([]postings, shards)
	inParallel(workers, func(worker int) {
		m := newMerger(c, gatherers)
		for n := worker; n < shards; n += workers {
			merged[n] = m.merge(n)
		}
	})
	// The hits lay in small pieces, which the long arrays cannot be fitted into.
	heap.Return()
	t := &tables{postings: concat(merged)}
	heap.Return()
	t.vocabulary = newVocabulary(forms, &t.postings)
	return t
}

// inParallel waits for all workers. If one panics, so does inParallel, on the
// caller's goroutine, where the load can recover.
func inParallel(workers int, work func(worker int)) {
	panics := make(chan string, workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			work(worker)
		})
	}
	group.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

// gather gives each worker a run of pages with an equal share of the text.
func gather(c *catalog, stem stemmer, workers int) []*gatherer {
	links := c.backlinks()
	before := make([]int, len(c.pages)+1) // bytes of text before each page
	for i := range c.pages {
		before[i+1] = before[i] + 1 + textLength(&c.pages[i])
	}
	cut := func(i int) int { return sort.SearchInts(before, before[len(c.pages)]*i/workers) }
	gatherers := make([]*gatherer, workers)
	inParallel(workers, func(i int) {
		g := newGatherer(stem)
		for page, end := cut(i), cut(i+1); page < end; page++ {
			g.addPage(c, page, links)
		}
		g.words = nil
		clear(g.recent[:])
		gatherers[i] = g
	})
	return gatherers
}

func textLength(page *docs.Page) (n int) {
	for i := range page.Sections {
		n += len(page.Sections[i].Text)
	}
	return n
}

// distinctForms takes from the gatherers, in order, what the vocabulary should hold.
func distinctForms(gatherers []*gatherer) []form {
	count := 0
	for _, g := range gatherers {
		count += len(g.stems)
	}
	forms := make([]form, 0, count)
	for _, g := range gatherers {
		for text, stem := range g.stems {
			forms = append(forms, form{text: text, key: stem})
		}
		g.stems = nil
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

func (m *merger) merge(number int) postings {
	m.hits = m.hits[:0]
	for _, g := range m.gatherers {
		for _, chunk := range append(g.hits[number].full, g.hits[number].open) {
			m.hits = append(m.hits, chunk...)
		}
		g.hits[number] = shard{}
	}
	m.sort()

	m.out.reset()
	for rest := m.hits; len(rest) > 0; {
		low, n := rest[0].lowKey(), 1
		for n < len(rest) && rest[n].lowKey() == low {
			n++
		}
		k := key(number)<<(keyBits-8) | low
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
		slices.SortStableFunc(m.hits, func(a, b hit) int { return cmp.Compare(a.lowKey(), b.lowKey()) })
		return
	}
	m.spare = slices.Grow(m.spare[:0], len(m.hits))[:len(m.hits)]
	for shift := 0; shift < keyBits-8; shift += digitBits {
		var next [1 << digitBits]uint32
		for _, h := range m.hits {
			next[h.lowKey()>>shift%(1<<digitBits)]++
		}
		var start uint32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, h := range m.hits {
			digit := h.lowKey() >> shift % (1 << digitBits)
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
