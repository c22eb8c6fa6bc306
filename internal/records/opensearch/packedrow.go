package opensearch

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// A packedRow is a whole record as the cluster stores and returns it. Its fields, and the items of its lists,
// each end in a byte that UTF-8 never uses. The long text follows the last field, and may be left off.
type packedRow []byte

const (
	endOfField = "\xff"
	endOfItem  = "\xfe"
	rowFields  = 9
)

var errBadRow = errors.New("OpenSearch sent a document that Dowser did not write")

func appendRow(dst packedRow, r *records.Record) packedRow {
	for _, field := range [...]string{r.ID, r.Title, r.Subtitle, r.Metadata, r.Link} {
		dst = append(append(dst, field...), endOfField...)
	}
	if r.Rank != (records.Rank{}) {
		dst = hex.AppendEncode(dst, r.Rank[:])
	}
	dst = append(dst, endOfField...)
	dst = append(dst.appendItems(r.Search...), endOfField...)
	dst = append(dst.appendItems(r.Codes...), endOfField...)
	dst = append(dst.appendCells(r.Facets), endOfField...)
	return dst.appendCells(r.LongText)
}

func (r packedRow) appendItems(items ...string) packedRow {
	for _, item := range items {
		r = append(append(r, item...), endOfItem...)
	}
	return r
}

// appendCells leaves a cell's column empty where it is that of the cell before, as it is in a list.
func (r packedRow) appendCells(cells []records.Cell) packedRow {
	for i, cell := range cells {
		if i > 0 && cell.Column == cells[i-1].Column {
			cell.Column = ""
		}
		r = r.appendItems(cell.Column, cell.Value)
	}
	return r
}

// cutLongText returns the parts that a document stores apart, so that a search can fetch the first alone.
func (r packedRow) cutLongText() (row, longText packedRow) {
	at := bytes.LastIndexByte(r, endOfField[0]) + 1
	return r[:at], r[at:]
}

// UnmarshalText reads a doc value, whose base64 OpenSearch may not pad.
func (r *packedRow) UnmarshalText(text []byte) (err error) {
	*r, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	return err
}

func (r packedRow) record() (records.Record, error) {
	f := strings.Split(string(r), endOfField)
	if len(f) != rowFields+1 {
		return records.Record{}, errBadRow
	}
	rec := records.Record{
		Card:   records.Card{ID: f[0], Title: f[1], Subtitle: f[2], Metadata: f[3], Link: f[4]},
		Search: splitItems(f[6]), Codes: splitItems(f[7]), Facets: splitCells(f[8]), LongText: splitCells(f[9]),
	}
	rank, err := hex.DecodeString(f[5])
	if err != nil {
		return records.Record{}, errBadRow
	}
	copy(rec.Rank[:], rank)
	return rec, nil
}

func splitItems(field string) []string {
	items := strings.Split(field, endOfItem)
	return items[:len(items)-1]
}

func splitCells(field string) (cells []records.Cell) {
	var column string
	for pair := range slices.Chunk(splitItems(field), 2) {
		if pair[0] != "" {
			column = pair[0]
		}
		cells = append(cells, records.Cell{Column: column, Value: pair[len(pair)-1]})
	}
	return cells
}
