// Package memory is the engine that holds records in the process.
//
// # Rows in order
//
// A segment is an immutable set of rows, numbered in the order in which they
// are to be listed: the shorter title first, then by title, then by id. Among
// rows that match equally well, the first ten found are therefore the best
// ten, and a search stops there. All of a segment lies in a few flat arrays,
// which the garbage collector need not look into.
//
// # Terms
//
// Each row is filed under the terms of its folded text (terms.go). For the
// value "ada king" these are:
//
//	characters     a d k i n g ␣
//	trigrams       ada  da␣  a␣k  ␣ki  kin  ing  ng·
//	long grams     a third of the 5-grams, picked by their hash
//	word starts    ad ki
//	value starts   ad ada ada␣ki
//	whole          the value, and each of its words
//
// Any row that holds a query holds the query's terms, so the rows filed under
// all of them are candidates, and each candidate is then graded on its text.
// That is the one invariant: the terms may let an extra row through, but never
// drop a match. So terms need not be stored. They are hashed into buckets, and
// a collision costs a little time. The trigrams that start alike share a group
// of 32 buckets, whose union stands in for their bigram. A Bloom filter of all
// terms (filter.go) ends most misses before any list is read.
//
// # Lists
//
// Rows are cut into blocks of 65,536. Within a block, a bucket's rows are
// sorted 16-bit numbers or, from 4,096 of them, a bit set (container.go). The
// rows of a scope id are one more such list, but exact and never hashed
// (scopes.go). A plan (plan.go) picks the shortest lists that cover the query.
// A walk (walk.go) takes a few candidates from the first, keeps those that the
// others hold, and takes twice as many the next time. So a member's search
// grades no row outside their scope, and a common query reads only the start of
// its lists. A search's time goes mostly to cache misses, which is why several
// steps read ahead or work on a few rows at once.
//
// # Grades
//
// One walk settles all tiers (search.go). It starts on the substring's terms.
// Once there are more than ten matches, only a better grade than the tenth's
// can still get in, so the walk goes on with the term for a word's start, then
// a value's start, then a whole value. Close matches walk the terms of each
// word. For a typo, a dictionary of the segment's words (spelling.go) lists
// every correction, and each is walked inside the scope like any other query.
// No list is ever cut short by size, so no answer depends on hidden rows.
//
// Before rows go into an answer, each is looked up once more in the lists of
// the caller's scope ids, by code that shares nothing with the walk (check.go).
// A long search shares the cores, and stops when its caller leaves (pacer.go).
//
// # Writes
//
// A write (write.go) compares rows by a hash of their content, marks those
// that are gone in a copy of their segment's bit set, puts the new ones in a
// small segment, and swaps the whole in atomically. Small segments are merged
// as they come, and a full read folds them into the first once they have grown.
package memory
