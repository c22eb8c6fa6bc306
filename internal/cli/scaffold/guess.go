package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/tabular"
)

// The usual names for each use of a column, the likeliest first. Only these are
// ever chosen, so that a password's hash or a private note is not searched by accident.
var (
	idNames    = []string{"id", "uuid", "_id", "key"}
	titleNames = []string{"name", "full_name", "display_name", "title", "username", "label", "last_name", "email", "code", "number", "sku", "slug"}
	otherNames = []string{"email", "email_address", "domain", "username", "first_name", "last_name", "slug"}
	codeNames  = []string{"code", "phone", "phone_number", "mobile", "sku", "number", "reference"}
	// tenants are what products call the customers whose data they keep apart.
	tenants      = []string{"org", "organization", "organisation", "tenant", "workspace", "account", "company", "team", "store"}
	subjectNames = []string{"subject", "sub", "user_id"}
	updatedNames = []string{"updated_at", "modified_at", "last_modified", "updated"}
	deletedNames = []string{"deleted_at", "is_deleted", "deleted"}

	scopeNames = func() (names []string) {
		for _, tenant := range tenants {
			names = append(names, tenant+"_ids", tenant+"_id")
		}
		return append(names, "orgs", "org")
	}()
)

// matching returns the columns that have one of the names, in the names' order.
func matching(columns, names []string) (found []string) {
	for _, name := range names {
		if places, err := tabular.Locate([]string{name}, columns); err == nil && places[0] >= 0 {
			found = append(found, columns[places[0]])
		}
	}
	return found
}

func first(columns, names []string) string { return cmp.Or(matching(columns, names)...) }

// isKnownColumn reports whether a column has one of the usual names.
func isKnownColumn(column string) bool {
	return first([]string{column}, slices.Concat(idNames, titleNames, otherNames, scopeNames)) != ""
}

func singular(name string) string {
	if stem, ok := strings.CutSuffix(strings.ToLower(name), "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(strings.ToLower(name), "s")
}

// guess chooses among a source's columns, and reports whether it knew both an
// id and a title. Otherwise it uses the first column, for the user to correct.
func guess(name string, columns []string) (c Category, known bool) {
	id := first(columns, append(slices.Clip(idNames), singular(name)+"_id", "code"))
	title := first(columns, titleNames)
	c.Name, c.Fields.ID = name, cmp.Or(id, columns[0])
	c.Fields.Title = cmp.Or(title, c.Fields.ID)
	c.Fields.Codes = matching(columns, codeNames)
	if !slices.Contains(c.Fields.Codes, c.Fields.Title) {
		c.Fields.Search = []string{c.Fields.Title}
	}
	for _, other := range matching(columns, otherNames) {
		if other != c.Fields.Title {
			c.Fields.Subtitle, c.Fields.Search = cmp.Or(c.Fields.Subtitle, other), append(c.Fields.Search, other)
		}
	}
	c.Scope = first(columns, scopeNames)
	if c.Scope == "" && slices.Contains(tenants, singular(name)) {
		c.Scope = c.Fields.ID
	}
	return c, id != "" && title != ""
}
