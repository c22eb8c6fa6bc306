// Package index is the inverted index over documentation. It ranks sections by
// a variant of BM25F whose per-section part is computed at indexing time.
//
// # Keys
//
// What other engines call a term is here a key: a 48-bit hash of something that
// can be looked up (key.go). The heading "Retry maxCount" has these:
//
//	stems        retri, max, count, and maxcount for the whole identifier
//	exact words  retry, maxcount
//	pairs        retri+max, max+count
//	names        {retri, max, count} and {retry, maxcount}
//
// A pair is two stems in a row. A name is the whole of a heading, a title, a link's
// text or a defined term, with its words in any order. So a phrase, or a query that
// is a whole heading, costs one more lookup, and the index needs no word positions.
// Pages and queries are analyzed by the same code (token.go, word.go).
//
// # Posting lists
//
// Sections are numbered in reading order. Each key has a posting list of the
// sections that have it, and all lists lie end to end in flat arrays (postings.go):
//
//	keys     k0       k1    k2 ...    sorted, with a directory of their top bits
//	starts   0        3     5
//	ids      2  7  9  0  7  4 ...     the section
//	impacts  41 8  97 13 61 ...       how strongly the section has the key
//	offsets  0  512 0 ...             where its text first has the key, for the snippet
//
// An impact is one byte. It combines the key's frequency in each field, the length
// of the text and the section's static prior (weights.go). Its lowest bit says whether
// the posting can make a match, or only adds to a score. A stem also has a second
// list, of pages, so that a section gains from what the rest of its page says. The
// arrays hold no pointers, so the garbage collector skips them, and they can be
// used straight from the bytes of an artefact (tables.go).
//
// # Indexing
//
// Hashed keys need no shared dictionary, so each core collects the occurrences of
// keys in its own run of pages (collect.go). The occurrences are then sorted by key
// and merged into posting lists (merge.go). buildTables runs both steps.
//
// # One query, step by step
//
// Take three sections on two pages, and the query "failed requests":
//
//	section  page      heading    text
//	0        Errors    Errors     Each error has a code.
//	1        Errors    Retries    Retry a failed request.
//	2        Webhooks  Webhooks   A failed delivery is sent again.
//
// The search takes these steps:
//
//  1. parsedQuery.parse splits the query into words, and analyzer.analyze gives
//     them the stems fail and request.
//  2. parsedQuery.addWords makes a scoring term of each key that the index has, as the
//     table below shows. Its weight is the key's IDF times a constant for its kind.
//     No page has the exact word "requests", and parsedQuery.addNames finds no name.
//  3. parsedQuery.addClauses decides what matches, which is separate from scoring.
//     A section matches if it is in all lists of any one clause. Here the clauses are
//     {fail} and {request}; the query max_count would have {maxcount} and {max, count}.
//     The last word may be half typed, so its completions would get clauses too.
//  4. parsedQuery.quantizeWeights turns the weights into factors of at most 255, and
//     picks a shift, here 3, that keeps every possible sum within 15 bits.
//  5. searcher.score adds impact × factor >> shift, a term at a time, to an
//     accumulator for each section and each page. The sections get 0, 4063 and 1207,
//     and the pages 1242 and 438.
//  6. searcher.collectTop scans for the best sums of a section's score and its page's,
//     and asks searcher.isEligible only about those. Section 0 has its page's score but
//     satisfies no clause, so the answer is section 1 with 5305, then 2 with 1645.
//  7. searcher.result gives each its excerpt and, if the match lies beyond that, a snippet.
//
// These are the scoring terms, with their postings as id:impact.
//
//	key                weight  factor  postings
//	stem fail          0.47    122     1:71  2:69
//	  its pages        0.28    73      0:44  1:48
//	exact failed       0.07    18      1:71  2:69
//	stem request       0.98    255     1:71
//	  its pages        0.59    153     0:44
//	pair fail+request  0.25    63      1:71
//
// # Speed
//
// The accumulators are 16-bit lanes, four to a machine word (lanes.go). The long lists
// of common words are also kept in that form, so that step 5 scores four sections with
// one multiplication, and step 6 compares four with one addition. Neither is an
// approximation: the answer is that of scoring and sorting every section. A section
// with no score of its own comes last, whatever its page scores.
package index
