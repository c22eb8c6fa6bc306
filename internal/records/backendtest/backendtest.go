// Package backendtest is the behaviour that every backend of the omnibox shares,
// as a test suite, and the plain scan that says what the right answer is.
package backendtest

import (
	"context"
	"testing"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
)

// Row is a row of the table that the suite searches. An empty string is a NULL.
type Row struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Email string   `json:"email"`
	Code  string   `json:"code"`
	Orgs  []string `json:"orgs"`
}

// Category is the name of the category that the suite searches.
const Category = "people"

// Schema returns the schema that maps a Row's columns as Record does.
func Schema() mapping.Schema {
	return mapping.Schema{ID: "id", Title: "name", Subtitle: "email", Search: []string{"name", "email"}, Codes: []string{"code"}, Scope: "orgs"}
}

// Record returns the row as a feed would hand it over.
func (r Row) Record() records.Record {
	return records.Record{
		Card:   records.Card{ID: r.ID, Title: r.Name, Subtitle: r.Email},
		Search: []string{r.Name, r.Email},
		Codes:  []string{r.Code},
		Scope:  r.Orgs,
	}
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
func Member(orgs ...string) access.Scope { return access.Scope{IDs: orgs} }

// Ask puts a query to a backend as the service would.
func Ask(backend records.Backend, scope access.Scope, text string) (records.Answer, error) {
	s := records.Search{
		Category: Category,
		Query:    records.NewQuery(text),
		Scope:    &scope,
		Identity: &access.Identity{Subject: "tester", Claims: map[string]any{"sub": "tester"}},
	}
	if s.Query == nil || !scope.All && len(scope.IDs) == 0 {
		return records.Answer{}, nil
	}
	err := backend.Search(context.Background(), &s)
	return s.Answer, err
}
