package index

import (
	"cmp"
	"runtime"
	"slices"
	"sort"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

// maxWorkers bounds the cores that a build uses, since each needs memory for a vocabulary of its
// own. The number is a judgement.
const maxWorkers = 8

// buildTables indexes the catalog's pages on several cores. The result does not depend on how many there are.
func buildTables(c *catalog, stem stemmer) *tables {
	defer heap.Spare()()
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	collectors := collect(c, stem, workers)
	forms := distinctForms(collectors)

	merged := make([]postings, shardCount)
	inParallel(workers, func(worker int) {
		m := newMerger(c, collectors)
		for n := worker; n < shardCount; n += workers {
			merged[n] = m.merge(n)
		}
	})
	// The occurrences were freed in small pieces, which the long arrays cannot reuse. Returning
	// that memory first keeps the peak down.
	heap.Return()
	t := &tables{postings: concat(merged)}
	heap.Return()
	t.vocabulary = newVocabulary(forms, &t.postings)
	return t
}

func inParallel(workers int, work func(worker int)) {
	var group runner.Group
	for worker := range workers {
		group.Go(func() { work(worker) })
	}
	group.Wait()
}

// collect runs a collector on each worker, over runs of pages that have about equal shares of the
// text.
func collect(c *catalog, stem stemmer, workers int) []*collector {
	links := c.backlinks()
	before := make([]int, len(c.pages)+1) // bytes of text before each page
	for i := range c.pages {
		before[i+1] = before[i] + 1 + textLength(&c.pages[i])
	}
	cut := func(i int) int { return sort.SearchInts(before, before[len(c.pages)]*i/workers) }
	collectors := make([]*collector, workers)
	inParallel(workers, func(i int) {
		col := newCollector(stem)
		for page, end := cut(i), cut(i+1); page < end; page++ {
			col.addPage(c, page, links)
		}
		// The caches are dropped, so that they can be freed before the merge.
		col.words = nil
		clear(col.recent[:])
		collectors[i] = col
	})
	return collectors
}

func textLength(page *docs.Page) (n int) {
	for i := range page.Sections {
		n += len(page.Sections[i].Text)
	}
	return n
}

// distinctForms returns the words that the collectors saw, sorted and without repeats. It takes
// their stem caches away from them.
func distinctForms(collectors []*collector) []wordForm {
	count := 0
	for _, col := range collectors {
		count += len(col.stems)
	}
	forms := make([]wordForm, 0, count)
	for _, col := range collectors {
		for text, stem := range col.stems {
			forms = append(forms, wordForm{text: text, key: stem})
		}
		col.stems = nil
	}
	slices.SortFunc(forms, func(a, b wordForm) int { return cmp.Compare(a.text, b.text) })
	return slices.Compact(forms)
}
