package livesql

import (
	"fmt"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/sqldb"
)

// No comparison in this file is a LIKE, so no character of the query is a wildcard.
const (
	equals   = "%s = %s"
	starts   = "starts_with(%s, %s)"
	contains = "strpos(%s, %s) > 0"
)

const searched = mapping.RoleSearch | mapping.RoleCode

// matches returns the condition that a row holds the query. Long text comes last, so it is read only where nothing else matches.
func (b *builder) matches() string {
	conditions := []string{"false"}
	for _, among := range [...]mapping.Role{searched, mapping.RoleText} {
		for column, role := range b.withRole(among) {
			conditions = append(conditions, anyValue(column, func(text string) string { return b.compare(contains, b.fold(text), role&among) }))
		}
	}
	return "(" + strings.Join(conditions, " or ") + ")"
}

// compare applies a comparison to a folded value and the query, and to the two as codes if the value is one.
func (b *builder) compare(comparison, folded string, role mapping.Role) string {
	condition := fmt.Sprintf(comparison, folded, b.text(b.query.Text))
	if role&mapping.RoleCode != 0 && b.query.Code != "" {
		condition += " or " + b.asCode(comparison, folded)
	}
	return condition
}

// grade returns the records.Grade of a row that matches.
func (b *builder) grade(title string) string {
	ofValues, ofLongText := []string{"null"}, []string{fmt.Sprint(records.InsideLongText)}
	for column, role := range b.withRole(searched) {
		// Each grade for the title is followed by the same one for the other values.
		ofValues = append(ofValues, b.leastOf(column, fmt.Sprintf(
			`case when %s then case when %s then %d when %s then %d when %s then %d else %d end + (original <> %s)::int end`,
			b.compare(contains, "folded", role), b.compare(equals, "folded", role), records.WholeTitle, b.compare(starts, "folded", role),
			records.StartOfTitle, b.startsWord("folded"), records.WordOfTitle, records.InsideTitle, title)))
	}
	for column := range b.withRole(mapping.RoleText) {
		ofLongText = append(ofLongText, b.leastOf(column, fmt.Sprintf("case when %s then %d end", b.startsWord("folded"), records.WordOfLongText)))
	}
	return fmt.Sprintf("coalesce(least(%s), least(%s))", strings.Join(ofValues, ", "), strings.Join(ofLongText, ", "))
}

// leastOf returns the least that an expression of `original` and `folded` is for any of a column's values.
// The offset keeps the planner from folding a value again wherever the expression names it.
func (b *builder) leastOf(column sqldb.Column, expression string) string {
	text, from := values(column)
	if from != "" {
		expression, from = "min("+expression+")", "from "+from
	}
	return fmt.Sprintf(`(select %s from (select %s collate "C" original, %s folded %s offset 0) one)`, expression, text, b.fold(text), from)
}
