// Package memory is the engine that holds records in the process. It is an
// inverted index of grams, built from immutable segments.
//
// # Rows
//
// The rows of a segment are numbered in the order in which an answer lists
// them: the larger rank first, then the shorter title, the title and the id.
// Among rows that match equally well, the first ten found are therefore the best
// ten, and a search can stop early. A segment is a few flat arrays, with no map
// and no pointer for each row, so the garbage collector need not scan it.
//
// # Four indexes
//
// Each index of a segment gives sets of rows, which package posting combines:
//
//	facets      for each value of a scope's or a filter's column, exactly the rows that have it
//	values      for any text, the rows whose searched values may contain it (package gram)
//	long text   the same for the `text` columns
//	tenants     for any text, the rows of one tenant whose searched values may contain it
//
// The last three give candidates, and each is then checked against its text. That is the one
// invariant: they may let an extra row through, but never drop a match.
//
// A close match may find a name without its spaces, or with its umlauts spelt out. Those variants
// are in the same index as the text that they come from, with which they share most of their grams.
//
// # One query, step by step
//
// An agent who may see acme's rows, if they are hers or unassigned, searches this segment for "king":
//
//	row  title         org      assignee     lists
//	0    ada king      acme     me           kin             0 1 2 3 4
//	1    kin ming      acme     nobody       ing             0 1 2 4
//	2    king lee      globex   me           org=acme        0 1 3 4 5
//	3    bo kinsella   acme     me           assignee=me     0 2 3 4
//	4    kingsley wu   acme     me           assignee=nobody 1
//	5    mira okonkwo  acme     you
//
// The search takes these steps:
//
//  1. searcher.openViews turns the scope into a set of the same shape, for each segment:
//     all(org=acme, any(assignee=me, assignee=nobody)). No list is read yet.
//  2. searcher.findAnyGrade looks up the query's grams, which here are kin and ing.
//  3. searcher.candidates intersects those with the scope. The shortest list gives 0 1 2 4, and the
//     others keep 0 1 4. Row 2 is outside the scope, so its text is never read.
//  4. searcher.offer grades each candidate. Row 0 matches at the start of a word, and row 4 at the
//     start of the title, which is better. Row 1 is a false positive. The topK ends up with 4, 0.
//  5. The same is done for the long text, as the ten places are not taken.
//  6. searcher.verify checks the scope once more, against the facets that rows 4 and 0 store
//     themselves, so that a bug in the sets cannot leak a row.
//  7. No match was left out, so searcher.findClose looks for rows that hold the query's words in
//     any order and any of their spellings. Had nothing at all matched, it would try each word that
//     is one typo away.
//
// # Stopping early
//
// Suppose that step 4 has found over ten matches, and that many more seem to follow. Later rows
// lose ties, so only a better grade can still get in. searcher.findGrade then looks for one grade
// at a time, from the best, with grams that only such a match has, and stops at the first row that
// would lose. For a query that the index knows to be frequent, the search starts there. No list is
// ever cut short because of its size, so no answer depends on rows that the caller may not see.
//
// A search's time goes mostly to cache misses, which is why several steps prefetch
// or work on a few rows at once. A long search yields its core to others, and stops
// when its context is canceled (pacer.go).
//
// # One tenant's rows
//
// The lists of grams have the rows of every tenant, and most of what a member's search would read of them
// is thrown away. So each row also has a signature of its text (signature.go), and those of one tenant
// lie together (tenants.go). Before step 2, searcher.narrow scans them for the query's, and puts the few rows
// that pass in the place of org=acme. Usually so few are left that no gram is looked up at all. Where many
// pass, or the tenant is very large, the steps are those above.
//
// # Other layouts
//
// Signatures alone do not suit a caller who sees everything: even for 20,000 rows, a scan is slower than the grams.
// A sorted dictionary of words' starts spares such a caller at most a fifth, for 45 more bytes a record.
// With fewer lists for frequent grams, the index is a tenth smaller and their searches are an eighth slower.
//
// # Writes
//
// A write (write.go) recognizes unchanged rows by a hash of their content. It gives
// tombstones to rows that were changed or deleted, builds a small segment of the new
// rows (builder.go), and swaps in the new snapshot atomically. A new rank is such a
// change too. Segments are merged as they accumulate, the larger ones in the background (merge.go).
//
// # Files
//
// Since a segment is flat arrays, it can be written as it is and searched where it is mapped (store.go).
// With a data_dir, a large segment is sorted in scratch files (sort.go), and the one that it replaces
// gives its memory back first. Searches of the old one go on meanwhile, from the page cache.
//
// Splitting a category into four lasting shards would let each be rebuilt alone, but makes a search over twice as slow.
package memory
