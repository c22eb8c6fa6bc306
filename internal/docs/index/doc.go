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
// # Segments and views
//
// A caller's answer must be that of a server which holds only the pages that they may
// see, and one changed page should be indexed without the rest. Both follow from keeping
// what a page says of itself apart from what depends on other pages.
//
// A segment indexes a few hundred pages that have the same readers, version and language
// (segment.go, partition.go). Nothing in it depends on any other page. So BM25's average
// length is a constant here, and a key's rarity is counted across segments at each search.
//
// A view is made from the pages that some callers may see, and from nothing else (view.go). It
// has the segments of those pages, and all that is shared between pages: the texts of the links
// into each segment (links.go), the addresses, the words that complete a query, and which
// sections are versions or translations of one another (twins.go). Making a view takes whatever
// segments and link tables still fit from earlier views. An edit and a caller in a new set of
// groups are thus the same thing: another list of pages, most of which are indexed already.
//
// # Posting lists
//
// Each key has a posting list of the segment's sections that have it, in a flat hash table
// (postings.go). A posting takes three bytes, or five for a stem (postinglist.go):
//
//	impact   41    how strongly the section has the key
//	id       7     the section
//	offset   512   where its text first has the stem, for the snippet
//
// An impact is one byte. It combines the key's frequency in each field, the length
// of the text and the section's static prior (weights.go). Its lowest bit says whether
// the posting can make a match, or only adds to a score. A stem also has a second
// list, of pages, so that a section gains from what the rest of its page says. The
// arrays hold no pointers, so the garbage collector skips them, and they can be
// used straight from the bytes of an artefact (tables.go).
//
// To build a segment, the occurrences of keys are collected (collect.go), and then sorted
// by key and merged into posting lists (merge.go). Each core builds one segment at a time.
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
//  4. searcher.quantizeWeights turns the weights into factors of at most 255, and
//     picks a shift, here 4, that keeps every possible sum within 15 bits.
//  5. For each segment, searcher.score adds impact × factor >> shift, a term at a time, to an
//     accumulator for each section and each page. The sections get 0, 2696 and 884,
//     and the pages 988 and 319.
//  6. searcher.fillTop looks for the best sums of a section's score and its page's, and only those
//     are checked by searcher.isEligible. Section 0 has no score of its own, so the answer is section 1
//     with 3684, then 2 with 1203. A page's further sections would be discounted (discount.go).
//  7. searcher.judge finds both words in the best section, so the query is no miss (miss.go).
//  8. searcher.result gives each its excerpt and, if the match lies beyond that, a snippet.
//
// These are the scoring terms, with their postings as id:impact.
//
//	key                weight  factor  postings
//	stem fail          0.47    122     1:93  2:97
//	  its pages        0.28    73      0:70  1:70
//	exact failed       0.09    24      1:93  2:97
//	stem request       0.98    255     1:93
//	  its pages        0.59    153     0:70
//	pair fail+request  0.25    63      1:93
//
// Where the pages are in several languages, steps 1 to 3 are taken once for each stemmer.
//
// # Other spellings
//
// Spellings that always mean the same get one key, in pages and queries alike: regions' (english.go),
// and those of numbers and units (number.go). The others are guesses, so they are the query's own
// terms, with less weight: words split or joined (spacing.go), and the last part of a compound
// (compound.go). A word that still matches nothing may be respelt, and the query is then parsed again (typo.go).
//
// # Questions
//
// A manual's own statistics cannot say that "someone" is a vague word, or that a folder is a directory.
// A lexicon does (lexicon.go). It lowers the weight of general words, and adds scoring terms for related ones (related.go).
//
// # Sections that lead
//
// Some sections are surely wanted, whatever they score, and go before the rest (lead.go). One kind
// has a pasted message word for word (verbatim.go). The other is an operation that fits a path in the
// query (route.go). A segment lists its operations by the last literal step of their paths (routetable.go),
// and a path is compared with those from its end, so that a host or a base path does no harm (routefit.go).
//
// # Meaning
//
// With an embedding model, sections are also cut into pieces (pieces.go), whose vectors package
// semantic keeps. Blend takes the best sections by words and those that are nearest the query
// (nearest.go), and orders them all by a sum of both measures (blend.go). Meaning never
// overrules an identifier, a route or a pasted message (exact.go).
//
// # Speed
//
// The accumulators are 16-bit lanes, four to a machine word (lanes.go). The long lists
// of common words are also kept with a byte for every section, so that step 5 scores four sections with
// one multiplication, and step 6 compares four with one addition. Neither is an
// approximation: the answer is that of scoring and sorting every section. A section
// with no score of its own comes last, whatever its page scores.
//
// Much of the remaining time is cache misses, so a search asks early for what it will read (foresee.go).
// One segment for a whole manual would save about a sixth of a search, but every edit would index all of it again.
package index
