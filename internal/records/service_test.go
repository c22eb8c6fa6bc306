package records_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory"
	"github.com/dowser-search/dowser/internal/runner"
)

type backendFunc func(context.Context, *records.Search) error

func (f backendFunc) Search(ctx context.Context, s *records.Search) error { return f(ctx, s) }

// holding returns a category whose records are the titles, each with its position as its id.
func holding(t *testing.T, name string, titles ...string) records.Category {
	t.Helper()
	var rows []backendtest.Row
	for i, title := range titles {
		rows = append(rows, backendtest.Row{ID: string(rune('a' + i)), Name: title})
	}
	index := memory.New(nil, "orgs")
	if err := index.Replace(t.Context(), backendtest.Read(rows)); err != nil {
		t.Fatal(err)
	}
	return records.Category{Name: name, Backend: index, InProcess: true}
}

var open = access.Decision{Allowed: true, Scope: backendtest.Staff}

func search(t *testing.T, categories []records.Category, decisions []access.Decision, q, only string) *records.Response {
	t.Helper()
	grant := &access.Grant{Categories: map[string]*access.Decision{}}
	for i := range decisions {
		grant.Categories[categories[i].Name] = &decisions[i]
	}
	response := records.NewService(categories).Search(t.Context(), grant, records.Request{Text: q, Category: only})
	t.Cleanup(response.Release)
	return response
}

// outline lists the titles, and then the categories: ! marks one that failed.
func outline(r *records.Response) string {
	var parts []string
	for result := range r.Results() {
		parts = append(parts, result.Title)
	}
	for name, err := range r.Outcomes() {
		parts = append(parts, map[bool]string{true: "@", false: "!"}[err == nil]+name)
	}
	return strings.Join(parts, ", ")
}

func TestSearch(t *testing.T) {
	categories := []records.Category{holding(t, "orgs", "Pacme", "Acme Labs"), holding(t, "users", "Acme Admin", "acme", "Renee Kuhn", "Renée Kühn Ltd")}
	both, usersOnly := []access.Decision{open, open}, []access.Decision{{}, open}
	for _, c := range []struct {
		name      string
		decisions []access.Decision
		q, only   string
		want      string
	}{
		{"by tier, then by category", both, " ACME ", "", "acme, Acme Labs, Acme Admin, Pacme, @orgs, @users"},
		{"one category", both, "acme", "orgs", "Acme Labs, Pacme, @orgs"},
		{"an unknown category is ignored", usersOnly, "acme", "invoices", "acme, Acme Admin, @users"},
		{"a forbidden category is silent", usersOnly, "acme", "orgs", ""},
		{"a category that the grant does not name is closed", []access.Decision{open}, "acme", "", "Acme Labs, Pacme, @orgs"},
		{"an empty scope is searched, and empty", []access.Decision{{}, {Allowed: true}}, "acme", "", "@users"},
		{"a failed lookup fails what it closed", []access.Decision{{Failed: true, Scope: backendtest.Staff}, open}, "labs", "", "!orgs, @users"},
		{"one character", both, " a ", "", ""},
		{"one character that folds to two", both, "ß", "", ""},
		{"two characters that fold to one", both, "e\u0301", "", ""},
		{"one character and an invisible one", both, "\ufb01\u200d", "", ""},
		{"200 characters", usersOnly, "acme" + strings.Repeat(" ", 191) + "admin", "", "Acme Admin, @users"},
		{"201 characters", usersOnly, "acme" + strings.Repeat(" ", 192) + "admin", "", "@users"},
		{"no accents", usersOnly, "kuhn", "", "Renee Kuhn, Renée Kühn Ltd, @users"},
		{"accents as typed lead", usersOnly, "KÜHN", "", "Renée Kühn Ltd, Renee Kuhn, @users"},
		{"also decomposed", usersOnly, "ku\u0308hn", "", "Renée Kühn Ltd, Renee Kuhn, @users"},
		{"but only their tier", usersOnly, "renée kühn", "", "Renee Kuhn, Renée Kühn Ltd, @users"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outline(search(t, categories, c.decisions, c.q, c.only)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestABadBackendCostsOnlyItsCategory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		remote := func(name string, timeout time.Duration, f backendFunc) records.Category {
			return records.Category{Name: name, Backend: f, Timeout: timeout}
		}
		found := func(s *records.Search) { s.Hits = append(s.Hits, records.Hit{Card: records.Card{Title: s.Category}}) }
		unloaded := holding(t, "unloaded", "acme")
		unloaded.Source = runner.New(slog.New(slog.DiscardHandler)).Add(runner.Spec{}, nil)
		categories := []records.Category{
			remote("deaf", 2*time.Second, func(_ context.Context, s *records.Search) error { <-release; found(s); return nil }),
			remote("slow", time.Second, func(_ context.Context, s *records.Search) error { time.Sleep(time.Second / 2); found(s); return nil }),
			remote("broken", time.Second, func(_ context.Context, s *records.Search) error { found(s); return errors.New("cut off") }),
			remote("panicking", time.Second, func(context.Context, *records.Search) error { panic("bug") }),
			unloaded, holding(t, "local", "acme"),
		}
		start := time.Now()
		got := outline(search(t, categories, []access.Decision{open, open, open, open, open, open}, "acme", ""))
		if want := "slow, acme, !deaf, @slow, !broken, !panicking, !unloaded, @local"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if took := time.Since(start); took != 2*time.Second {
			t.Errorf("took %s on a simulated clock, want the longest timeout", took)
		}
	})
}
