package opensearch

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// A packedRow is a whole record as the cluster stores and returns it. Its fields,
// and the items of its lists, each end in a byte that UTF-8 never uses.
type packedRow []byte

const (
	endOfField = "\xff"
	endOfItem  = "\xfe"
	rowFields  = 8
)

var errBadRow = errors.New("OpenSearch sent a document that Dowser did not write")

func appendRow(dst packedRow, r *records.Record) packedRow {
	for _, field := range [...]string{r.ID, r.Title, r.Subtitle, r.Metadata, r.Link} {
		dst = append(append(dst, field...), endOfField...)
	}
	var facets []string
	for _, facet := range r.Facets {
		facets = append(facets, facet.Column, facet.Value)
	}
	for _, list := range [...][]string{r.Search, r.Codes, facets} {
		for _, item := range list {
			dst = append(append(dst, item...), endOfItem...)
		}
		dst = append(dst, endOfField...)
	}
	return dst
}

// UnmarshalText reads a doc value, whose base64 OpenSearch may not pad.
func (r *packedRow) UnmarshalText(text []byte) (err error) {
	*r, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	return err
}

func (r packedRow) record() (*records.Record, error) {
	f := splitAfterEach(string(r), endOfField)
	if len(f) != rowFields {
		return nil, errBadRow
	}
	var facets []records.Cell
	for pair := range slices.Chunk(splitAfterEach(f[7], endOfItem), 2) {
		facets = append(facets, records.Cell{Column: pair[0], Value: pair[len(pair)-1]})
	}
	return &records.Record{
		Card:   records.Card{ID: f[0], Title: f[1], Subtitle: f[2], Metadata: f[3], Link: f[4]},
		Search: splitAfterEach(f[5], endOfItem), Codes: splitAfterEach(f[6], endOfItem), Facets: facets,
	}, nil
}

func splitAfterEach(s, end string) []string {
	parts := strings.Split(s, end)
	return parts[:len(parts)-1]
}
