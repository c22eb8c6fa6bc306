// Package index is the inverted index over documentation.
//
// # Keys
//
// Everything that can be looked up is hashed into a key. The heading
// "Retry maxCount" gives
//
//	stems       retri, max, count, and maxcount for the identifier whole
//	exact words retry, maxcount
//	pairs       retri+max, max+count
//	names       {retri, max, count} and {retry, maxcount}: all of it, in any order
//
// So a phrase, or a query that is a whole heading, costs one more lookup and
// needs no positions. A query is taken apart by the same code (token.go, word.go).
//
// # Layout
//
// Sections are numbered in reading order. Each key has a list of the sections
// that hold it, and all lists lie end to end in flat arrays:
//
//	keys     k0       k1    k2 ...    sorted; a directory of their top bits finds one
//	starts   0        3     5
//	ids      2  7  9  0  7  4 ...     the section
//	impacts  41 8  97 12 60 ...       all that the key says of it, in one byte
//	offsets  0  512 0 ...             where its text first has the key, for the snippet
//
// An impact is worked out at indexing from the key's count in each field
// (weights.go). A stem has a second list, of pages, so that a section gains from
// what the rest of its page says. The arrays hold no pointers: the collector
// skips them, and an artefact's bytes serve as they are (tables.go).
//
// # Indexing
//
// As keys need no shared dictionary, each core gathers the hits of its own run
// of pages (gather.go). They are sorted by key and merged into lists (build.go).
//
// # Searching
//
// A query becomes a plan: terms, which score, and clauses, which alone decide
// what matches (plan.go, match.go). Each term adds its impacts, times its
// weight, into a 16-bit score for every section. The lists of common words,
// where a search would spend its time, are also kept spread out, so that one
// multiplication serves four sections (lanes.go). The scores are then skimmed
// four at a time for any that could still be among the best (search.go).
// Skimming drops nothing: the answer is that of scoring and sorting everything.
package index

import (
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
)

// Index is a searchable set of pages. It never changes, and is safe for concurrent use.
type Index struct {
	*catalog
	*tables
	stemmer  stemmer
	synonyms thesaurus
	editions editions
	cards    []card
	// common holds the impacts of the long lists by section or page, zero where there is none.
	common    map[key]lanes
	searchers sync.Pool
}

var _ docs.Index = (*Index)(nil)

// Build indexes pages, which it keeps. They come in the order of their sources.
// Each group of synonyms holds words or phrases that stand for one another.
func Build(pages []docs.Page, synonyms [][]string) *Index {
	return Open(pages, synonyms, nil)
}

// Open is Build, but for using the tables that WriteTables stored for the same
// pages, and keeping them. Tables that this release cannot use are built anew.
func Open(pages []docs.Page, synonyms [][]string, stored []byte) *Index {
	x := &Index{catalog: newCatalog(pages), stemmer: stemmerFor(pages), common: make(map[key]lanes)}
	var ok bool
	if x.tables, ok = readTables(stored, x.catalog); !ok {
		x.tables = buildTables(x.catalog, x.stemmer)
	}
	x.fillHeads()
	x.synonyms = newThesaurus(synonyms, analyzer{stem: x.stemKey})
	x.editions = newEditions(x.catalog)
	x.cards = make([]card, len(x.sections))
	for i, s := range x.sections {
		x.cards[i] = card{url: x.url(uint32(i)), excerpt: excerpt(s.Text)}
	}
	for i, k := range x.keys {
		if l := x.list(i); x.isCommon(k, l) {
			x.common[k] = newLanes(x.count(k))
			x.common[k].addSparse(x.ids[l.start:l.end], x.impacts[l.start:l.end], gain{times: 1})
		}
	}
	x.searchers.New = func() any { return x.newSearcher() }
	return x
}

// Size returns the number of sections.
func (x *Index) Size() int { return len(x.sections) }

// isCommon reports whether a list is quicker to add spread out than a posting at a time.
func (x *Index) isCommon(k key, l list) bool { return l.len() >= 32 && l.len() > x.count(k)/8 }

// spread returns nil for a list that is not common.
func (x *Index) spread(k key, l list) lanes {
	if !x.isCommon(k, l) {
		return nil
	}
	return x.common[k]
}

func (x *Index) stemKey(folded string) key {
	if k, known := x.knownStem(folded); known {
		return k
	}
	return x.stemmer.key(folded)
}
