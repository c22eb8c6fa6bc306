// Package backendtest is the behaviour that every backend of the omnibox shares,
// as a test suite, and the plain scan that says what the right answer is.
package backendtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
)

// Row is a row of the table that the suite searches. An empty string is a NULL, and so is the rank 0.
type Row struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Email string   `json:"email"`
	Code  string   `json:"code"`
	Orgs  []string `json:"orgs"`
	// PlainSchema leaves out the rest.
	Owner    string   `json:"owner"`
	Watchers []string `json:"watchers"`
	Status   string   `json:"status"`
	Rank     int64    `json:"rank"`
	Body     string   `json:"body"`
	Notes    string   `json:"notes"`
}

// Category is the name of the category that the suite searches.
const Category = "people"

// PlainSchema returns the schema of a category that has one scope column, and no rank, filter or long text.
func PlainSchema() mapping.Schema {
	return mapping.Schema{ID: "id", Title: "name", Subtitle: "email", Search: []string{"name", "email"}, Codes: []string{"code"}, Scope: []string{"orgs"}}
}

// Schema returns the schema that maps a Row's columns as Record does.
func Schema() mapping.Schema {
	s := PlainSchema()
	s.Scope, s.Filters = []string{"orgs", "owner", "watchers"}, []string{"status", "orgs"}
	s.Rank, s.Text = "rank", []string{"body", "notes"}
	return s
}

// Record returns the row as a feed would hand it over.
func (r Row) Record() records.Record {
	rec := records.Record{
		Card:     records.Card{ID: r.ID, Title: r.Name, Subtitle: r.Email},
		Search:   []string{r.Name, r.Email},
		Codes:    []string{r.Code},
		LongText: slices.Concat(cells("body", r.Body), cells("notes", r.Notes)),
		Facets:   slices.Concat(cells("orgs", r.Orgs...), cells("owner", r.Owner), cells("watchers", r.Watchers...), cells("status", r.Status)),
	}
	if r.Rank != 0 {
		rec.Rank = records.RankOfInt(r.Rank)
	}
	return rec
}

func cells(column string, values ...string) (filled []records.Cell) {
	for _, value := range values {
		if value != "" {
			filled = append(filled, records.Cell{Column: column, Value: value})
		}
	}
	return filled
}

// Read returns the rows as a full read.
func Read(rows []Row) records.Rows {
	return func(yield func(*records.Record, error) bool) {
		for _, row := range rows {
			rec := row.Record()
			if !yield(&rec, nil) {
				return
			}
		}
	}
}

// Subject is a backend under test.
type Subject struct {
	// Open returns a backend that holds exactly these rows as Category.
	// The one that it returned before is no longer used.
	Open func(t *testing.T, rows []Row) records.Backend
	// Folds is set where the backend folds text in full, and not only its case.
	Folds bool
	// Close is set where it gives close matches.
	Close bool
	// Ordered is set where it picks and orders the records of a tier as the scan does.
	Ordered bool
	// Plain is set where it has only the columns of PlainSchema, and is no records.Reader.
	Plain bool
	// Worlds is how many random tables the scan is compared on.
	Worlds int
}

// Run checks the subject on fixed cases, and against the scan on random ones.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	t.Run("cases", subject.runCases)
	t.Run("agrees with a scan", subject.runWorlds)
}

// Staff sees everything.
var Staff = access.Scope{All: true}

// Member returns the scope of a member of orgs, which must be sorted.
func Member(orgs ...string) access.Scope { return access.Leaf("orgs", orgs...) }

// WidestScope returns a tree at both limits: 16 leaves, of as many ids as a leaf may have. The
// ids of leaf n are "n-00000" and so on, among the watchers where n is even and otherwise the owner.
func WidestScope() access.Scope {
	var leaves []access.Scope
	for leaf := range 16 {
		ids := make([]string, 50_000)
		for i := range ids {
			ids[i] = fmt.Sprintf("%d-%05d", leaf, i)
		}
		leaves = append(leaves, access.Leaf([]string{"watchers", "owner"}[leaf%2], ids...))
	}
	return access.AllOf(access.AnyOf(leaves[:15]...), leaves[15])
}

var tester = &access.Identity{Subject: "tester", Claims: map[string]any{"sub": "tester"}}

// Ask puts a query to a backend as the service would.
func Ask(backend records.Backend, scope access.Scope, text string) (records.Answer, error) {
	s := records.Search{
		Category: Category,
		Query:    records.NewQuery(text),
		Scope:    &scope,
		Identity: tester,
	}
	if s.Query == nil || scope.Empty() {
		return records.Answer{}, nil
	}
	err := backend.Search(context.Background(), &s)
	return s.Answer, err
}

// Fetch reads a record from a backend as the service would.
func Fetch(backend records.Backend, scope access.Scope, id string) ([]records.Record, error) {
	reader, ok := backend.(records.Reader)
	switch {
	case !ok:
		return nil, errors.New("the backend is no records.Reader")
	case scope.Empty():
		return nil, nil
	}
	return reader.Read(context.Background(), &records.Read{Category: Category, ID: id, Scope: &scope, Identity: tester})
}
