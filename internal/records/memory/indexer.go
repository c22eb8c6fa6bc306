package memory

import (
	"runtime"

	"github.com/dowser-search/dowser/internal/runner"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A title counts as repeated once this many rows in a run have had it. Further rows of the run are
// indexed under more prefixes (see repeatedWordPrefix). The number is a judgement.
const repeatedTitleRows = 256

// indexTerms builds the posting lists, the Bloom filter and the typo index. Each core indexes one
// block at a time.
func (s *segment) indexTerms(scopes map[string]uint32, members multimap) error {
	s.bloom = newBloomFilter(s.len())
	blocks := make([]blockPostings, (s.len()+blockRows-1)/blockRows)
	words := make([]map[string]struct{}, len(blocks))
	next := make(chan int, len(blocks))
	for block := range blocks {
		next <- block
	}
	close(next)
	var workers runner.Group
	for range min(runtime.GOMAXPROCS(0), len(blocks)) {
		workers.Go(func() {
			indexer := newBlockIndexer(s)
			for block := range next {
				blocks[block], words[block] = indexer.indexBlock(block)
			}
		})
	}
	workers.Wait()

	var both runner.Group
	both.Go(func() { s.typos = newTypoIndex(words, s.bloom) })
	defer both.Wait()
	var scopeData []uint16
	s.scopes, scopeData = encodeScopes(scopes, members)
	return s.postings.assemble(scopeData, blocks)
}

// A blockIndexer builds the posting lists of one block of rows at a time.
type blockIndexer struct {
	segment     *segment
	bucketCount int

	// rowBuckets holds the buckets of the block's first row, then those of its second, and so on.
	// rowEnds says where in it each row's buckets end.
	rowBuckets []uint32
	rowEnds    []uint32
	// lastRow holds, by bucket, the last row that was added to it, so that no row is added twice.
	// row is the row being indexed. Both count from 1, so that zero means none.
	lastRow []uint32
	row     uint32

	words map[string]struct{} // the block's whole words, for the typo index
	runes []rune              // the value being indexed
}

func newBlockIndexer(s *segment) *blockIndexer {
	buckets := bucketsFor(s.len())
	return &blockIndexer{segment: s, bucketCount: buckets, lastRow: make([]uint32, buckets)}
}

// indexBlock returns a block's posting lists and its whole words.
func (x *blockIndexer) indexBlock(block int) (blockPostings, map[string]struct{}) {
	x.rowBuckets, x.rowEnds, x.words = x.rowBuckets[:0], x.rowEnds[:0], map[string]struct{}{}
	for row := block * blockRows; row < min((block+1)*blockRows, x.segment.len()); row++ {
		x.row = uint32(row) + 1
		x.indexText(x.segment.row(uint32(row)).text(), x.earlierTitle(row))
		x.rowEnds = append(x.rowEnds, uint32(len(x.rowBuckets)))
	}
	return invert(x.rowBuckets, x.rowEnds, x.bucketCount), x.words
}

// earlierTitle returns the first value, which is usually the title, of the row that lies
// repeatedTitleRows before this one. Rows are sorted by title, so if this row has the same title,
// so have all between.
func (x *blockIndexer) earlierTitle(row int) string {
	if row >= repeatedTitleRows {
		for _, value := range x.segment.row(uint32(row - repeatedTitleRows)).text().Values() {
			return value
		}
	}
	return ""
}

func (x *blockIndexer) indexText(text records.Text, repeated string) {
	for kind, value := range text.Values() {
		x.decode(value)
		x.indexGrams(kind == records.BareCode)
		if value == repeated {
			x.indexAnchors(&repeatedValuePrefix, &repeatedWordPrefix)
		} else {
			x.indexAnchors(&valuePrefix, &wordPrefix)
		}
	}
	// Close matches ignore apostrophes, so "o'neil" also needs the grams of "oneil".
	plain := text.WithoutApostrophes()
	if len(plain) != len(text) {
		for _, value := range plain.Values() {
			x.decode(value)
			x.indexGrams(false)
		}
	}
	for word := range plain.WholeWords() {
		x.addTerm(wholeWordSeed.mixString(word))
		x.words[word] = struct{}{}
	}
}

func (x *blockIndexer) decode(value string) { x.runes = appendRunes(x.runes[:0], value) }

// indexGrams adds the unigrams, trigrams and long grams of x.runes. A bigram goes only into the
// Bloom filter, since its posting list is the union of its trigrams' lists.
func (x *blockIndexer) indexGrams(bareCode bool) {
	text := x.runes
	for i, r := range text {
		x.addTerm(unigram(r))
		if i+1 == len(text) {
			break
		}
		var third rune
		if i+2 < len(text) {
			third = text[i+2]
		}
		pair := bigram(r, text[i+1])
		triple := pair.trigram(third)
		x.segment.bloom.add(pair)
		x.addTerm(triple)
		if bareCode {
			x.segment.bloom.add(pair.bareCodeMarker())
			x.segment.bloom.add(triple.bareCodeMarker())
		}
		if i+longGramLength <= len(text) {
			if gram, picked := longGram(text[i:]); picked {
				x.addTerm(gram)
			}
		}
	}
}

// indexAnchors adds the terms that appendAnchors asks for: the whole of x.runes, its prefixes, and
// the prefixes of each of its words.
func (x *blockIndexer) indexAnchors(ofValue, ofWord *prefixKind) {
	x.addTerm(wholeValueSeed.mixRunes(x.runes))
	x.indexPrefixes(x.runes, ofValue)
	for i := range x.runes {
		if i == 0 || !fold.InWord(x.runes[i-1]) {
			x.indexPrefixes(x.runes[i:], ofWord)
		}
	}
}

func (x *blockIndexer) indexPrefixes(text []rune, kind *prefixKind) {
	t, done := kind.seed, 0
	for _, length := range kind.lengths {
		if length > len(text) {
			return
		}
		t, done = t.mixRunes(text[done:length]), length
		x.addTerm(t)
	}
}

// addTerm puts the current row in the posting list of t's bucket.
func (x *blockIndexer) addTerm(t term) {
	x.segment.bloom.add(t)
	bucket := uint32(t) & uint32(x.bucketCount-1)
	if x.lastRow[bucket] != x.row {
		x.lastRow[bucket] = x.row
		x.rowBuckets = append(x.rowBuckets, bucket)
	}
}
