package memory

import (
	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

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
		f.fileText(f.segment.row(uint32(row)).text())
		f.ends = append(f.ends, uint32(len(f.filed)))
	}
	return invert(f.filed, f.ends, f.buckets), f.words
}

func (f *filer) fileText(text records.Text) {
	for kind, value := range text.Values() {
		f.fileValue(value, kind == records.BareCode)
	}
	plain := text.WithoutApostrophes()
	if len(plain) != len(text) {
		for _, value := range plain.Values() {
			f.fileValue(value, false)
		}
	}
	for word := range plain.WholeWords() {
		f.file(wholeWordSeed.thenString(word))
		f.words[word] = struct{}{}
	}
}

func (f *filer) fileValue(value string, bareCode bool) {
	f.runes = append(appendRunes(f.runes[:0], value), 0)
	text := f.runes[:len(f.runes)-1]
	f.file(wholeValueSeed.thenAll(text))
	f.fileStarts(text, valueStartSeed, valueStartLengths)
	for i, r := range text {
		f.file(character(r))
		if i+1 == len(text) {
			break
		}
		if i == 0 || !fold.InWord(text[i-1]) {
			f.fileStarts(text[i:], wordStartSeed, wordStartLengths)
		}
		pair := bigram(r, text[i+1])
		triple := pair.trigram(f.runes[i+2])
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

func (f *filer) fileStarts(text []rune, start term, lengths []int) {
	done := 0
	for _, length := range lengths {
		if length > len(text) {
			return
		}
		start, done = start.thenAll(text[done:length]), length
		f.file(start)
	}
}

func (f *filer) file(t term) {
	f.segment.filter.add(t)
	if bucket := uint32(t) & uint32(f.buckets-1); f.lastRow[bucket] != f.row {
		f.lastRow[bucket] = f.row
		f.filed = append(f.filed, bucket)
	}
}
