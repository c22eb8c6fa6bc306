package memory

import (
	"encoding/binary"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// textPages holds a segment's long text in the order in which it arrived, so that it is not copied
// when the rows are sorted. A row's entry is fields: its records.Record.Tiebreak, and then the column,
// folded text and edits of each passage. The row locates it by three varints: page, offset and length.
type textPages []string

func (pages textPages) bytes() (size int) {
	for _, page := range pages {
		size += len(page)
	}
	return size
}

func appendTextEntry(dst []byte, rec *records.Record) []byte {
	if len(rec.LongText) == 0 {
		return dst
	}
	dst = appendField(dst, binary.BigEndian.AppendUint32(nil, rec.Tiebreak()))
	for _, p := range rec.FoldLongText() {
		dst = appendField(appendField(appendField(dst, p.Column), p.Folded), p.Edits)
	}
	return dst
}

// A textEntry is one row's long text. It is empty for a row that has none.
type textEntry struct{ fields }

func (pages textPages) entry(location fields) textEntry {
	if location == "" {
		return textEntry{}
	}
	page, next := location.varint(0)
	offset, next := location.varint(next)
	length, _ := location.varint(next)
	return textEntry{fields(pages[page][offset : offset+length])}
}

func (e textEntry) tiebreak() (sum string, next int) {
	if e.fields == "" {
		return "", 0
	}
	return e.field(0)
}

func (e textEntry) appendPassages(dst records.LongText) records.LongText {
	for _, next := e.tiebreak(); next < len(e.fields); {
		var p records.Passage
		p.Column, next = e.field(next)
		p.Folded, next = e.field(next)
		p.Edits, next = e.field(next)
		dst = append(dst, p)
	}
	return dst
}

// A pageWriter fills textPages.
type pageWriter struct {
	pages textPages
	last  *strings.Builder
}

// add stores an entry, and appends its location to dst.
func (w *pageWriter) add(dst []byte, e textEntry) []byte {
	if e.fields == "" {
		return dst
	}
	if w.last == nil || len(e.fields) > w.last.Cap()-w.last.Len() {
		w.last, w.pages = new(strings.Builder), append(w.pages, "")
		w.last.Grow(max(len(e.fields), nextChunkSize(len(w.pages))))
	}
	page, offset := len(w.pages)-1, w.last.Len()
	w.last.WriteString(string(e.fields))
	w.pages[page] = w.last.String()
	for _, n := range [...]int{page, offset, len(e.fields)} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}
