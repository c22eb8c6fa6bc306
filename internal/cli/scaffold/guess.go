package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/tabular"
)

// guess chooses among a table's columns. Where it knows no id it takes the first
// column, and where it knows no title it takes the id, for the user to correct.
func (t *table) guess(owner tenant) Category {
	c := Category{Name: t.name, Scope: t.first(owner.scopeNames()...)}
	f := &c.Fields
	f.ID = cmp.Or(t.id(), t.columns[0])
	f.Title = cmp.Or(t.title(), f.ID)
	f.Codes = t.matching(t.named(codeNames)...)
	if !slices.Contains(f.Codes, f.Title) {
		f.Search = []string{f.Title}
	}
	for _, other := range t.matching(otherNames...) {
		if other != f.Title {
			f.Subtitle, f.Search = cmp.Or(f.Subtitle, other), append(f.Search, other)
		}
	}
	f.Rank = cmp.Or(t.holding(t.named(rankNames), sortable)...)

	if text, why := t.text(), t.whyPrivate(); why == "" {
		f.Text = text
	} else if len(text) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s is not under `text`: %s.", strings.Join(text, ", "), why))
	}
	if !secretTable.MatchString(t.noun()) {
		t.addFilters(&c)
	}
	if c.Scope == "" && slices.Contains(owner, t.noun()) {
		c.Scope = f.ID
	}
	return c
}

func (t *table) id() string {
	id := t.first(t.named(idNames)...)
	// A primary key of any other name may be a secret, such as a token.
	if id == "" && len(t.primaryKey) == 1 {
		key := t.primaryKey[0]
		if isReference(key) || slices.Contains(t.matching(t.named(titleNames)...), key) {
			return key
		}
	}
	return id
}

// isReference reports whether a column is named as the id of something.
func isReference(column string) bool { return strings.HasSuffix(words(column), "_id") }

func (t *table) title() string {
	titles := t.holding(t.named(titleNames), unknown, sortable, plain)
	if identityTable.MatchString(t.noun()) {
		// There a subject is the `sub` of someone's tokens.
		titles = slices.DeleteFunc(titles, func(column string) bool { return tabular.Alike(column, "subject") })
	}
	return cmp.Or(titles...)
}

func (t *table) text() []string {
	title := t.title()
	return slices.DeleteFunc(t.holding(textNames, unknown, plain), func(column string) bool {
		// The comment on a customer or an order is often the staff's own.
		return column == title || tabular.Alike(column, "comment") && !commentTable.MatchString(t.noun())
	})
}

// whyPrivate says why a table's long text may not be for everyone who sees its rows, or returns nothing.
// A flag that the drafted query tests is no such reason.
func (t *table) whyPrivate() string {
	switch {
	case secretTable.MatchString(t.noun()):
		return "by its name, it may hold secrets"
	case noteTable.MatchString(t.noun()):
		return "by its name, it may hold private notes"
	case t.first(recipientNames...) != "":
		return "the column " + t.first(recipientNames...) + " suggests that a row is only for its recipient"
	}
	flags, tested := t.matching(slices.Concat(privateNames, publicNames, visibilityNames)...), t.flags()
	for _, column := range t.columns {
		isFlag := slices.Contains(flags, column) && !slices.Contains(tested, column)
		if isFlag || slices.ContainsFunc(t.values[column], privateValue.MatchString) {
			return "the column " + column + " may mark rows as private"
		}
	}
	return ""
}

// flags returns the columns by which a query can leave out the private rows.
func (t *table) flags() []string {
	if t.sql == "" {
		return nil
	}
	return t.holding(slices.Concat(privateNames, publicNames), boolean, sortable)
}

func (t *table) addFilters(c *Category) {
	f := &c.Fields
	f.Metadata = t.holding(t.named(stateNames), unknown, sortable, plain)
	columns := slices.Concat(f.Metadata, t.holding(otherFilterNames, unknown, sortable, boolean, plain))
	for _, column := range columns {
		if column != f.ID {
			f.Filters = append(f.Filters, config.Filter{Field: column, Values: t.values[column]})
		}
	}
	f.Filters = append(f.Filters, ownerFilters(c.Scope)...)
	if numbered := t.holding(f.Metadata, sortable); len(numbered) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("A model cannot tell what the numbers in %s mean: turn them into words, and list those as `values`.",
			strings.Join(numbered, ", ")))
	}
}

// ownerFilters lets a member of several tenants keep to one. A list of owners
// gets no filter, which would tell a caller who else has a row.
func ownerFilters(scope string) []config.Filter {
	if !isReference(scope) {
		return nil
	}
	return []config.Filter{{Field: scope}}
}
