package memory

import (
	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A title counts as repeated after this many rows that have it.
const longRun = 256

// A filer files one block of rows at a time under their terms.
type filer struct {
	segment *segment
	buckets int

	// filed holds each row's buckets in turn, and ends where each row's stop.
	filed []uint32
	ends  []uint32
	// lastRow keeps a row from being filed in one bucket twice. It counts rows from 1.
	lastRow []uint32
	row     uint32

	words map[string]struct{}
	runes []rune
}

func newFiler(s *segment) *filer {
	buckets := bucketsFor(s.len())
	return &filer{segment: s, buckets: buckets, lastRow: make([]uint32, buckets)}
}

// fileBlock returns a block's lists, and its whole words.
func (f *filer) fileBlock(block int) (blockPostings, map[string]struct{}) {
	f.filed, f.ends, f.words = f.filed[:0], f.ends[:0], map[string]struct{}{}
	for row := block * blockRows; row < min((block+1)*blockRows, f.segment.len()); row++ {
		f.row = uint32(row) + 1
		f.fileText(f.segment.row(uint32(row)).text(), f.earlierValue(row))
		f.ends = append(f.ends, uint32(len(f.filed)))
	}
	return invert(f.filed, f.ends, f.buckets), f.words
}

// earlierValue is the first value, as a rule the title, of the row that lies a long run before this one.
func (f *filer) earlierValue(row int) string {
	if row >= longRun {
		for _, value := range f.segment.row(uint32(row - longRun)).text().Values() {
			return value
		}
	}
	return ""
}

func (f *filer) fileText(text records.Text, repeated string) {
	for kind, value := range text.Values() {
		f.decode(value)
		f.fileGrams(kind == records.BareCode)
		if value == repeated {
			f.fileAnchors(&repeatedValueStart, &repeatedWordStart)
		} else {
			f.fileAnchors(&valueStart, &wordStart)
		}
	}
	plain := text.WithoutApostrophes()
	if len(plain) != len(text) {
		for _, value := range plain.Values() {
			f.decode(value)
			f.fileGrams(false)
		}
	}
	for word := range plain.WholeWords() {
		f.file(wholeWordSeed.thenString(word))
		f.words[word] = struct{}{}
	}
}

func (f *filer) decode(value string) { f.runes = appendRunes(f.runes[:0], value) }

func (f *filer) fileGrams(bareCode bool) {
	text := f.runes
	for i, r := range text {
		f.file(character(r))
		if i+1 == len(text) {
			break
		}
		var third rune
		if i+2 < len(text) {
			third = text[i+2]
		}
		pair := bigram(r, text[i+1])
		triple := pair.trigram(third)
		f.segment.filter.add(pair)
		f.file(triple)
		if bareCode {
			f.segment.filter.add(pair.inCode())
			f.segment.filter.add(triple.inCode())
		}
		if i+longGram <= len(text) {
			if gram, picked := long(text[i:]); picked {
				f.file(gram)
			}
		}
	}
}

func (f *filer) fileAnchors(ofValue, ofWord *start) {
	f.file(wholeValueSeed.thenAll(f.runes))
	f.fileStarts(f.runes, ofValue)
	for i := range f.runes {
		if i == 0 || !fold.InWord(f.runes[i-1]) {
			f.fileStarts(f.runes[i:], ofWord)
		}
	}
}

func (f *filer) fileStarts(text []rune, s *start) {
	t, done := s.seed, 0
	for _, length := range s.lengths {
		if length > len(text) {
			return
		}
		t, done = t.thenAll(text[done:length]), length
		f.file(t)
	}
}

func (f *filer) file(t term) {
	f.segment.filter.add(t)
	if bucket := uint32(t) & uint32(f.buckets-1); f.lastRow[bucket] != f.row {
		f.lastRow[bucket] = f.row
		f.filed = append(f.filed, bucket)
	}
}
