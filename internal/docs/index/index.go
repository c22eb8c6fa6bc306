package index

import (
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
)

// Index is a searchable set of pages. It never changes, and is safe for concurrent use.
type Index struct {
	catalog    *catalog
	postings   postings
	vocabulary vocabulary
	stemmer    stemmer
	synonyms   thesaurus
	editions   editions
	previews   []preview // by section
	// denseLists holds a second copy of each long posting list, with a lane for every
	// section or page. The lane holds the impact, or zero where there is no posting.
	denseLists map[key]lanes
	searchers  sync.Pool
}

var _ docs.Index = (*Index)(nil)

// Build indexes pages, which it keeps. They come in the order of their sources.
// Each group of synonyms holds words or phrases that stand for one another.
func Build(pages []docs.Page, synonyms [][]string) *Index {
	return Open(pages, synonyms, nil)
}

// Open is like Build, but skips indexing by using the tables that WriteTables stored for the same
// pages. The index keeps a view of stored. If this release cannot use the tables, they are built
// anew.
func Open(pages []docs.Page, synonyms [][]string, stored []byte) *Index {
	x := &Index{catalog: newCatalog(pages), stemmer: stemmerFor(pages), denseLists: make(map[key]lanes)}
	t, ok := readTables(stored, x.catalog)
	if !ok {
		t = buildTables(x.catalog, x.stemmer)
	}
	x.postings, x.vocabulary = t.postings, t.vocabulary
	x.vocabulary.fillPrefixes()
	x.synonyms = newThesaurus(synonyms, analyzer{stem: x.stemKey})
	x.editions = newEditions(x.catalog)
	x.previews = make([]preview, len(x.catalog.sections))
	for i, s := range x.catalog.sections {
		x.previews[i] = preview{url: x.catalog.url(uint32(i)), excerpt: excerpt(s.Text)}
	}
	for i, k := range x.postings.keys {
		if l := x.postings.list(i); x.isDense(k, l) {
			x.denseLists[k] = newLanes(x.catalog.idCount(k))
			x.denseLists[k].addSparse(x.postings.ids[l.start:l.end], x.postings.impacts[l.start:l.end], quantizedWeight{factor: 1})
		}
	}
	x.searchers.New = func() any { return x.newSearcher() }
	return x
}

// Size returns the number of sections.
func (x *Index) Size() int { return len(x.catalog.sections) }

// isDense reports whether a list is long enough to be kept in lanes too. Both bounds are
// judgements. At one section in eight, the lanes take under twice the memory of the list itself.
func (x *Index) isDense(k key, l postingList) bool {
	return l.len() >= 32 && l.len() > x.catalog.idCount(k)/8
}

// denseList returns a posting list's lanes, or nil if it has none.
func (x *Index) denseList(k key, l postingList) lanes {
	if !x.isDense(k, l) {
		return nil
	}
	return x.denseLists[k]
}

// stemKey returns the key of a word's stem. It runs the stemmer only for words that the pages
// lack.
func (x *Index) stemKey(folded string) key {
	if k, known := x.vocabulary.knownStem(folded); known {
		return k
	}
	return x.stemmer.key(folded)
}
