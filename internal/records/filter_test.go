package records_test

import (
	"context"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
)

func TestAFilterJoinsTheScope(t *testing.T) {
	member := access.Leaf("org", "a")
	for name, c := range map[string]struct {
		filter     records.Filter
		want       *access.Scope // nil where the backend must not be asked
		unfiltered []string
	}{
		"none":               {nil, &member, nil},
		"values as a leaf's": {records.Filter{"status": {"z", "", "b", "z"}}, new(access.AllOf(member, access.Leaf("status", "b", "z"))), nil},
		"the scope's column": {records.Filter{"org": {"b"}}, new(access.AllOf(member, access.Leaf("org", "b"))), nil},
		"an empty list":      {records.Filter{"status": {}}, nil, nil},
		"an empty value":     {records.Filter{"status": {""}}, nil, nil},
		"another's name":     {records.Filter{"plan": {}}, &member, []string{"c"}},
		"and one of its own": {records.Filter{"plan": {"x"}, "org": {"a"}}, new(access.AllOf(member, member)), []string{"c"}},
	} {
		var got *access.Scope
		service := records.NewService([]records.Category{{
			Name: "c", InProcess: true, Filters: []records.FilterField{{Name: "org"}, {Name: "status"}},
			Backend: backendFunc(func(_ context.Context, s *records.Search) error { got = s.Scope; return nil }),
		}})
		grant := &access.Grant{Categories: map[string]*access.Decision{"c": {Allowed: true, Scope: member}}}
		response := service.Search(t.Context(), grant, records.Request{Text: "acme", Filter: c.filter})
		if diff := cmp.Diff(c.want, got) + cmp.Diff(c.unfiltered, slices.Collect(response.Unfiltered())); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", name, diff)
		}
	}
}

func TestFilterValuesAcrossCategories(t *testing.T) {
	service := records.NewService([]records.Category{
		{Name: "tickets", Filters: []records.FilterField{{Name: "status", Values: []string{"open", "closed"}}, {Name: "kind", Values: []string{"bug"}}}},
		{Name: "invoices", Filters: []records.FilterField{{Name: "status", Values: []string{"open", "paid"}}, {Name: "kind"}}},
		{Name: "users"},
	})
	for _, c := range []struct {
		name, category string
		want           []string
	}{
		{"status", "", []string{"open", "closed", "paid"}},
		{"status", "users", []string{"open", "closed", "paid"}},
		{"status", "invoices", []string{"open", "paid"}},
		{"kind", "", nil},
		{"kind", "tickets", []string{"bug"}},
	} {
		if got := service.FilterValues(c.name, c.category); !cmp.Equal(got, c.want) {
			t.Errorf("%s in %q: got %q, want %q", c.name, c.category, got, c.want)
		}
	}
}
