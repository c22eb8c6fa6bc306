// Package memory is the engine that holds records in the process. It is an
// inverted index of hashed n-grams, built from immutable segments.
//
// # Rows
//
// The rows of a segment are numbered in the order in which an answer lists
// them: the shorter title first, then by title, then by id. Among rows that
// match equally well, the first ten found are therefore the best ten, and a
// search can stop early. A segment lies in a few flat arrays without pointers,
// which the garbage collector need not scan.
//
// # Terms
//
// Each row is indexed under the terms of its folded text (terms.go, indexer.go).
// For the value "ada king" these are:
//
//	unigrams         a d k i n g ␣
//	trigrams         ada  da␣  a␣k  ␣ki  kin  ing  ng·    (· is the value's end)
//	long grams       a third of the 5-grams, sampled by their hash
//	word prefixes    ad ki
//	value prefixes   ad ada ada␣ki
//	whole            the value, and each of its words
//
// A row that contains the query has all of the query's n-grams. So the rows that
// have those n-grams are candidates, and each is then checked against its text.
// That is the one invariant: the terms may let an extra row through, but never
// drop a match. So terms need not be stored. They are hashed into buckets, each
// with one posting list, and a collision only adds candidates.
//
// # Posting lists
//
// As in a Roaring bitmap, rows are cut into blocks of 65,536, and a list has one
// container for each block: an array of sorted 16-bit row numbers or, from 4,096
// rows, a bitset (postings.go, container.go). Each scope id, such as an
// organization, has a posting list too, which is exact and never hashed, and whose
// containers are bitsets from 512 rows (scopes.go).
//
// # One query, step by step
//
// A member of acme searches this segment for "king":
//
//	row  title         scope       posting lists
//	0    ada king      acme        kin    0 1 2 3 4
//	1    kin ming      acme        ing    0 1 2 4
//	2    king lee      globex      acme   0 1 3 4 5
//	3    bo kinsella   acme
//	4    kingsley wu   acme
//	5    mira okonkwo  acme
//
// The search takes these steps:
//
//  1. Index.Search loads the current snapshot, and searcher.openViews finds the
//     posting list of acme in each of its segments.
//  2. requiredLists.addSubstring turns the query into the terms kin and ing. If the
//     Bloom filter lacked either, there could be no hit, and no list would be read.
//  3. searcher.candidates orders the lists that are worth reading by their length,
//     with the scope among them: ing, acme, kin.
//  4. intersection.takeCandidates takes a batch from the shortest list, 0 1 2 4,
//     and intersection.filterCandidates keeps those that the others hold: 0 1 4.
//     Row 2 is outside the scope, so its text is never read.
//  5. searcher.offerUpTo grades each candidate's text with records.Query.Grade.
//     Row 0 matches at the start of a word, and row 4 at the start of the value,
//     which is better. Row 1 is a false positive. The topK ends up with 4, 0.
//  6. searcher.verifyTopK looks up rows 4 and 0 in the list of acme once more,
//     without using the intersection, so that a bug there cannot leak a row.
//  7. There are fewer than ten hits, so searcher.findClose looks for rows that
//     hold the query's words in any order, and finds no others. Had nothing at all
//     matched, it would try each word of the typoIndex that is one typo away.
//
// # Stopping early
//
// The grades are, from the best: the whole value, the start of a value, the start
// of a word, and inside a word. Suppose that step 5 has found over ten matches, and
// that the tenth best is inside a word. Later rows lose ties, so only a better grade
// can still get in. searcher.findSubstring then also requires an anchor, which is
// a term that all rows of that grade have (here the word prefix ki), and goes on
// from the next row. This repeats for a value's prefix and for the whole value, so
// one pass over the rows serves all grades. No list is ever cut short because of its
// size, so no answer depends on rows that the caller may not see.
//
// A search's time goes mostly to cache misses, which is why several steps prefetch
// or work on a few rows at once. A long search yields its core to others, and stops
// when its context is canceled (pacer.go).
//
// # Writes
//
// A write (write.go) recognizes unchanged rows by a hash of their content. It gives
// tombstones to rows that were changed or deleted, builds a small segment of the new
// rows (builder.go), and swaps in the new snapshot atomically. Small segments are
// merged as they accumulate. Only a full read rebuilds the first segment,
// once about a quarter of it has changed.
package memory
