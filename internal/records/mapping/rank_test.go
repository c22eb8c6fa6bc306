package mapping_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/tabular"
)

// mapCell maps a row of a CSV file that has an id and one more cell.
func mapCell(schema mapping.Schema, cell string) (record records.Record, err error) {
	schema.ID, schema.Title = "id", "id"
	err = mapping.New(schema).Map([]tabular.Value{{Kind: tabular.Untyped, Text: "1"}, {Kind: tabular.Untyped, Text: cell}}, &record)
	return record, err
}

func TestRanksAreInOrderHoweverTheyAreSpelt(t *testing.T) {
	// Each line is above the one before it, and its spellings are equal.
	for _, ladder := range [][][]string{{
		{"", " ", "NaN", "NULL", "n/a", "0000-00-00 00:00:00"},
		{"-infinity", "-1e999"},
		{"-9223372036854775808"},
		{"-9223372036854775807"},
		{"-1.5", "-1,5"},
		{"-1e-3"},
		{"0", "-0", "-0.0", "0e3"},
		{"1e-300"},
		{"0.125", "0,125"},
		{"9", "09", "+9", "9.0"},
		{"10"},
		{"9007199254740992"},
		{"9007199254740993"},
		{"9223372036854775806"},
		{"9223372036854775807"},
		{"1e19"},
		{"infinity"},
	}, {
		{"1969-12-31T23:59:59.999999999Z"},
		{"1970-01-01"},
		{"2026-03-04", "2026-03-04T00:00:00Z", "2026/03/04", "2026/3/4 0:00", "04.03.2026", "4.3.2026 00:00:00", "2026-03-03T19:00:00-05:00"},
		{"2026-03-04T00:00:00.000000001Z"},
		{
			"2026-03-04T09:30:00", "2026-03-04 09:30", "2026-03-04 09:30:00.000", "2026-03-04 10:30:00+01", "2026-03-04T15:00+05:30",
			"2026-03-04 10:30:00 +0100", "2026-03-04 09:30:00 UTC", "2026-03-04 10:30:00 +0100 CET",
		},
		{"9999-12-31 23:59:59"},
		{"infinity"},
	}} {
		var below []byte
		for _, spellings := range ladder {
			var first records.Rank
			for i, cell := range spellings {
				record, err := mapCell(mapping.Schema{Rank: "rank"}, cell)
				if i == 0 {
					first = record.Rank
				}
				if err != nil || record.Rank != first || bytes.Compare(record.Rank[:], below) <= 0 {
					t.Errorf("%q has the rank %x (%v), where %q has %x and the one below %x", cell, record.Rank, err, spellings[0], first, below)
				}
			}
			below = first[:]
		}
	}
}

func TestARankThatCouldMeanTwoThingsIsABadRow(t *testing.T) {
	for _, cell := range []string{"3/4/2026", "03/04/26", "03-04-2026", "1,234", "high", "2026-13-01", "[1]", "true"} {
		if record, err := mapCell(mapping.Schema{Rank: "rank"}, cell); err == nil {
			t.Errorf("%q was read as %x", cell, record.Rank)
		}
	}
}

func TestCellsOfFiltersAndLongText(t *testing.T) {
	filter, text := mapping.Schema{Filters: []string{"c"}}, mapping.Schema{Text: []string{"c"}}
	for _, c := range []struct {
		schema mapping.Schema
		cell   string
		want   []string
	}{
		{filter, "Acme, Inc.", []string{"Acme, Inc."}},
		{filter, "TRUE", []string{"TRUE", "true"}},
		{filter, "false", []string{"false"}},
		{filter, `[true, 2.0, "b", "b"]`, []string{"2", "b", "true"}},
		{mapping.Schema{Filters: []string{"c"}, Scope: []string{"c"}}, "TRUE", []string{"TRUE"}},
		{text, `["Hello", "", "Bye"]`, []string{"Hello", "Bye"}},
		{text, `{"error": "quota"}`, []string{`{"error": "quota"}`}},
		{text, `["unclosed`, []string{`["unclosed`}},
	} {
		record, err := mapCell(c.schema, c.cell)
		if diff := cmp.Diff(cells("c", c.want...), append(record.Facets, record.LongText...)); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got)\n%s", c.cell, err, diff)
		}
	}
}
