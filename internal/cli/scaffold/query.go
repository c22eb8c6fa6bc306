package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/config"
)

// excerptLength is how many characters of its text stand in for the title of a row that has none.
const excerptLength = 80

var (
	plainIdentifier = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	// reserved holds the keywords of any of the databases that tables and columns are often named after.
	reserved = strings.Fields(`user order group groups key keys table check index references condition
		rank range case column default grant option release role session signal system transaction trigger usage values window`)
)

// identifier quotes a name only where it must, since people will edit these queries.
func (db *database) identifier(name string) string {
	if plainIdentifier.MatchString(name) && !slices.Contains(reserved, name) {
		return name
	}
	return db.Quote(name)
}

// category drafts a table, with a query that selects only the columns which the category uses.
func (db *database) category(t *table) Category {
	join, joinedScope := db.join(t)
	own := db.identifier
	if join != "" {
		own = func(column string) string { return "t." + db.identifier(column) }
	}
	t, made := t.withTitle(own)
	c := t.guess(db.tenant)
	c.SQL = &config.SQL{UpdatedAt: t.first(updatedNames...), Deleted: t.first(deletedNames...)}

	public, deleted := t.publicRows(own), c.SQL.Deleted
	// A poll cannot see a row leave the query, so one that turns private stays in it, marked as deleted.
	marksPrivate := public != "" && c.SQL.UpdatedAt != ""
	if marksPrivate {
		c.SQL.Deleted = "left_out"
		made[c.SQL.Deleted] = fmt.Sprintf("case when %s%s then 0 else 1 end as %s", public, t.andNotDeleted(deleted, own), c.SQL.Deleted)
	}

	f := c.Fields
	used := slices.Concat([]string{f.ID, f.Title}, f.Search, f.Codes, f.Text, []string{f.Rank})
	for _, filter := range f.Filters {
		used = append(used, filter.Field)
	}
	var selected []string
	for _, column := range append(used, c.Scope, c.SQL.UpdatedAt, c.SQL.Deleted) {
		if expression := cmp.Or(made[column], own(column)); column != "" && !slices.Contains(selected, expression) {
			selected = append(selected, expression)
		}
	}
	if join != "" {
		c.Scope, selected = joinedScope, append(selected, "m."+db.identifier(joinedScope))
		c.Fields.Filters = append(c.Fields.Filters, ownerFilters(joinedScope)...)
	}
	query := "select " + strings.Join(selected, ", ") + " from " + t.sql + join
	if public != "" {
		c.Notes = append(c.Notes, "The query leaves out private rows: it keeps those where "+public+".")
	}
	if public != "" && !marksPrivate {
		query += " where " + public
	}
	c.SQL.Statement = config.Statement{URL: db.url, Query: query}
	return c
}

// withTitle adds a column for the title where a query can make a better one than the table has:
// a person's whole name, or the start of a message. It returns that column's SQL too.
func (t *table) withTitle(own func(column string) string) (_ *table, made map[string]string) {
	var title, expression string
	var replaced []string
	nameParts, text := t.matching("first_name", "last_name"), t.text()
	switch {
	case len(nameParts) == 2 && t.first("name", "full_name", "display_name") == "":
		title, replaced = "name", nameParts
		expression = fmt.Sprintf("concat_ws(' ', %s, %s)", own(nameParts[0]), own(nameParts[1]))
	case t.title() == "" && t.first("title") == "" && len(text) > 0 && t.whyPrivate() == "":
		title, expression = "title", fmt.Sprintf("substr(%s, 1, %d)", own(text[0]), excerptLength)
	default:
		return t, map[string]string{}
	}
	titled := *t
	titled.columns = append(slices.DeleteFunc(slices.Clone(t.columns), func(c string) bool { return slices.Contains(replaced, c) }), title)
	return &titled, map[string]string{title: expression + " as " + title}
}

// publicRows returns a condition that holds for the rows which no flag marks as private. A null flag does not meet it.
func (t *table) publicRows(own func(column string) string) string {
	var conditions []string
	for _, flag := range t.flags() {
		no, yes := "false", "true"
		if t.kinds[flag] == sortable {
			no, yes = "0", "1"
		}
		if slices.Contains(t.matching(publicNames...), flag) {
			conditions = append(conditions, own(flag)+" = "+yes)
		} else {
			conditions = append(conditions, own(flag)+" = "+no)
		}
	}
	return strings.Join(conditions, " and ")
}

// andNotDeleted returns a further condition for the rows that a column does not mark as deleted, if there is such a column.
func (t *table) andNotDeleted(column string, own func(column string) string) string {
	switch {
	case column == "":
		return ""
	case t.kinds[column] == boolean:
		return fmt.Sprintf(" and %s is not true", own(column))
	case strings.HasSuffix(words(column), "_at"):
		return fmt.Sprintf(" and %s is null", own(column))
	}
	return fmt.Sprintf(" and coalesce(%s, '0') = '0'", own(column))
}

// join takes a scope from a table of memberships, for a table that has none of its own.
func (db *database) join(t *table) (clause, scope string) {
	c := t.guess(db.tenant)
	members, key := db.memberships(t.noun() + "_id")
	if c.Scope != "" || key == "" {
		return "", ""
	}
	clause = fmt.Sprintf(" t left join %s m on m.%s = t.%s%s",
		members.sql, db.identifier(key), db.identifier(c.Fields.ID), db.notDeleted(members))
	return clause, members.first(db.tenant.scopeNames()...)
}

// notDeleted returns a condition that leaves out the memberships that have been soft-deleted.
func (db *database) notDeleted(members *table) string {
	if deleted := members.first("deleted_at"); deleted != "" {
		return " and m." + db.identifier(deleted) + " is null"
	}
	return ""
}

// memberships finds a table that ties one of the keys to tenants, and returns it with that column.
func (db *database) memberships(keys ...string) (*table, string) {
	for _, t := range db.tables {
		if key := t.first(keys...); key != "" && membershipTable.MatchString(t.noun()) && t.first(db.tenant.scopeNames()...) != "" {
			return t, key
		}
	}
	return nil, ""
}

func (db *database) lookup() *config.Statement {
	members, subject := db.memberships(subjectNames...)
	if subject == "" {
		return nil
	}
	org := db.identifier(members.first(db.tenant.scopeNames()...))
	if org != "org_id" {
		org += " as org_id"
	}
	query := fmt.Sprintf("select %s from %s m where %s = %s%s", org, members.sql, db.identifier(subject), db.Param(1), db.notDeleted(members))
	return &config.Statement{URL: db.url, Query: query}
}
