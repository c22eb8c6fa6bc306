package memory

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// A storedRow is a record encoded as seven fields: its folded text, the five strings of its card,
// and its values that may have accents. A field has one of two forms:
//
//	varint(2*length)    bytes             a literal
//	varint(2*length+1)  varint(offset)    a reference to earlier bytes of the row
//
// So an email address that is both the subtitle and part of the folded text is stored once.
type storedRow string

func appendStored(dst []byte, rec *records.Record, text []byte) []byte {
	start := len(dst)
	dst = appendField(dst, text)
	for _, s := range [...]string{rec.ID, rec.Title, rec.Subtitle, rec.Metadata, rec.Link, unfolded(rec)} {
		if at := bytes.Index(dst[start:], []byte(s)); at > 0 {
			dst = binary.AppendUvarint(binary.AppendUvarint(dst, 2*uint64(len(s))+1), uint64(at))
		} else {
			dst = appendField(dst, s)
		}
	}
	return dst
}

// appendField appends a literal field.
func appendField[S string | []byte](dst []byte, value S) []byte {
	return append(binary.AppendUvarint(dst, 2*uint64(len(value))), value...)
}

// unfoldedSeparator is a byte that UTF-8 never uses.
const unfoldedSeparator = "\xff"

// unfolded joins the values that may have lost accents to folding.
func unfolded(rec *records.Record) string {
	var buf [4]string
	kept := buf[:0]
	for _, values := range [...][]string{rec.Search, rec.Codes} {
		for _, value := range values {
			if fold.MayHaveAccents(value) {
				kept = append(kept, value)
			}
		}
	}
	return strings.Join(kept, unfoldedSeparator)
}

func (s storedRow) text() records.Text {
	text, _ := s.field(0)
	return records.Text(text)
}

func (s storedRow) id() string {
	_, next := s.field(0)
	id, _ := s.field(next)
	return id
}

// card fills in c, and returns the row's unfolded values.
func (s storedRow) card(c *records.Card) (unfolded string) {
	_, next := s.field(0)
	c.ID, next = s.field(next)
	c.Title, next = s.field(next)
	c.Subtitle, next = s.field(next)
	c.Metadata, next = s.field(next)
	c.Link, next = s.field(next)
	unfolded, _ = s.field(next)
	return unfolded
}

// appendOrder appends the row's sort key.
func (s storedRow) appendOrder(dst []byte) []byte {
	var card records.Card
	s.card(&card)
	return card.AppendOrder(dst)
}

func (s storedRow) hit(q *records.Query, grade records.Grade) records.Hit {
	hit := records.Hit{Tier: grade.Tier()}
	values := s.card(&hit.Card)
	if q.Accented() {
		for value := range strings.SplitSeq(values, unfoldedSeparator) {
			hit.AsTyped = hit.AsTyped || q.AsTyped(value)
		}
	}
	return hit
}

// field decodes the field that starts at an offset, and returns the offset of the next.
func (s storedRow) field(at int) (value string, next int) {
	header, at := s.varint(at)
	length := header >> 1
	if header&1 == 0 {
		return string(s[at : at+length]), at + length
	}
	offset, next := s.varint(at)
	return string(s[offset : offset+length]), next
}

// varint is binary.Uvarint for a string that is known to be well formed.
func (s storedRow) varint(at int) (value, next int) {
	for shift := 0; ; shift += 7 {
		b := s[at]
		value, at = value|int(b&0x7f)<<shift, at+1
		if b < 0x80 {
			return value, at
		}
	}
}
