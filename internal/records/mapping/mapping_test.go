package mapping_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/tabular"
)

var mapper = mapping.New(mapping.Schema{
	ID: "id", Title: "profile.name", Search: []string{"profile.name", "tags"}, Codes: []string{"phones"}, Metadata: []string{"plan"},
	Scope: []string{"org_ids"}, Link: "{slug}/users?id={id}",
})

func mapObject(m *mapping.Mapper, object string, record *records.Record) error {
	row := make([]tabular.Value, len(m.Columns))
	if err := m.Pick(tabular.FromJSON(object), row); err != nil {
		return err
	}
	return m.Map(row, record)
}

func cells(column string, values ...string) (all []records.Cell) {
	for _, value := range values {
		all = append(all, records.Cell{Column: column, Value: value})
	}
	return all
}

func TestMapObject(t *testing.T) {
	const noPlan = `{"plan":null}`
	for row, want := range map[string]records.Record{
		`{"id": 18446744073709551617, "profile": {"name": "Sam"}, "plan": {"seats": 1.50, "tier": "a b"}, "secret": "x"}`: {
			Card: records.Card{ID: "18446744073709551617", Title: "Sam", Metadata: `{"plan":{"seats":1.50,"tier":"a b"}}`}, Search: []string{"Sam"},
		},
		`{"id": "a+b &/é", "slug": "x y", "tags": ["a", null, "", [2], {"k": "v"}], "phones": ["01", "02"]}`: {
			Card:   records.Card{ID: "a+b &/é", Metadata: noPlan, Link: "x%20y/users?id=a%2Bb%20%26%2F%C3%A9"},
			Search: []string{"a", "2", "v"}, Codes: []string{"01", "02"},
		},
		`{"id": 1, "slug": "..", "org_ids": [7, "7", "007", "", null]}`: {Card: records.Card{ID: "1", Metadata: noPlan}, Facets: cells("org_ids", "007", "7")},
		`{"ID": 1, "_id": 2, "orgIds": "[\"a\"]"}`:                      {Card: records.Card{ID: "1", Metadata: noPlan}, Facets: cells("org_ids", `["a"]`)},
		`{"id": 7.0, "slug": "s", "org_ids": [8.00, "8.0", 8.10]}`:      {Card: records.Card{ID: "7", Metadata: noPlan, Link: "s/users?id=7"}, Facets: cells("org_ids", "8", "8.0", "8.10")},
		`{"id": 1, "org_ids": "", "OrgIDs": "b"}`:                       {Card: records.Card{ID: "1", Metadata: noPlan}},
	} {
		got := records.Record{Search: []string{"stale"}, Facets: cells("org_ids", "stale")}
		if err := mapObject(mapper, row, &got); err != nil {
			t.Errorf("%s: %v", row, err)
		} else if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got)\n%s", row, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	text := func(n int) string { return `"` + strings.Repeat("x", n) + `"` }
	for _, c := range []struct {
		row, want string
		limit     bool
	}{
		{`{"name": "Sam"}`, `"id" is missing`, false},
		{`{"id": null}`, `"id" is empty`, false},
		{`{"id": [1]}`, `"id" must hold text or a number`, false},
		{`{"id": 1, "profile.name": {}}`, "holds a JSON object", false},
		{`[1]`, "must be a JSON object", false},
		{`{"id": 1.2345e+18}`, "may have been rounded", false},
		{`{"id": 1, "org_ids": [9007199254740992.0]}`, "may have been rounded", false},
		{`{"id": 1, "org_ids": true}`, "must hold an id or a list", false},
		{`{"id": 1, "org_ids": [{"id": 1}]}`, "must hold an id or a list", false},
		{`{"id": 1, "org_ids": "a", "org_ids": "b"}`, `could be the column "org_ids"`, false},
		{`{"id": 1, "orgIds": "a", "ORG_IDS": "b"}`, `both "orgIds" and "ORG_IDS"`, false},
		{`{"id": 1, "tags": [` + text(mapping.MaxField) + `]}`, "", false},
		{`{"id": 1, "tags": [` + text(mapping.MaxField+1) + `]}`, `"tags" is over the limit of 16384 bytes`, true},
		{`{"id": 1, "plan": ` + text(mapping.MaxRow) + `}`, "row is over the limit", true},
		{`{"id": 1, "org_ids": [1` + strings.Repeat(",1", mapping.MaxScopeIDs-1) + `]}`, "", false},
		{`{"id": 1, "org_ids": [1` + strings.Repeat(",1", mapping.MaxScopeIDs) + `]}`, "limit of 10000 ids", true},
		{`{"id": 1, "tags": ` + strings.Repeat("[", 33) + strings.Repeat("]", 33) + `}`, "levels of nesting", true},
		{`{"id": 1, "tags": ["\"` + strings.Repeat("[", 99) + `"]}`, "", false},
	} {
		err := mapObject(mapper, c.row, new(records.Record))
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) || errors.Is(err, tabular.ErrLimit) != c.limit {
			t.Errorf("%.60s: got %v, want %q", c.row, err, c.want)
		}
	}
}

func TestColumnsThatDifferByCase(t *testing.T) {
	mapper := mapping.New(mapping.Schema{
		ID: "id", Title: "Ref", Search: []string{"Ref"}, Codes: []string{"ref"}, Metadata: []string{"dateTime", "datetime"},
	})
	for row, want := range map[string]string{
		`{"id": 1, "Ref": "a", "ref": "b", "dateTime": 1, "datetime": 2}`: `[a] [b] {"dateTime":1,"datetime":2}`,
		`{"id": 1, "ref": "b", "datetime": 2}`:                            `[] [b] {"dateTime":null,"datetime":2}`,
	} {
		var r records.Record
		err := mapObject(mapper, row, &r)
		if got := fmt.Sprint(r.Search, " ", r.Codes, " ", r.Metadata); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", row, got, err, want)
		}
	}
}

func TestBadRowsAreAllCountedAndTheFirstTenNamed(t *testing.T) {
	var bad mapping.BadRows
	if err := bad.Err(0); err != nil {
		t.Errorf("no rows at all: %v", err)
	}
	for i := range 12 {
		bad.Add(fmt.Errorf("row %d", i))
	}
	if bad.Count != 12 || len(bad.First) != 10 || bad.First[9] != "row 9" || bad.Err(1) != nil || !errors.Is(bad.Err(0), mapping.ErrNoGoodRow) {
		t.Errorf("got %+v, %v, %v", bad, bad.Err(1), bad.Err(0))
	}
}
