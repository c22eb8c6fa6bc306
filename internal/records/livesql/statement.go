package livesql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/sqldb"
)

// builder writes one search's SQL. Whatever comes from the caller is passed as an argument.
type builder struct {
	columns []sqldb.Column
	roles   []mapping.Role
	query   *records.Query
	args    []any
	// placeholders maps each text that is already among args to its placeholder, such as $1::text.
	placeholders map[string]string
}

// window says how many of the matching rows a statement selects, and whether it takes only one for each id.
type window struct {
	rows         int
	bestOfEachID bool
}

// searchStatement selects the best rows in scope, by tier. A last column says whether
// row-level security applied to all of the secured tables when the statement began.
func searchStatement(query string, v *verdict, roles []mapping.Role, s *records.Search, w window) sqldb.Statement {
	columns := v.columns
	b := &builder{columns: columns, roles: roles, query: s.Query, placeholders: map[string]string{}}
	var aliased, aliases []string
	var title, subtitle string
	for i, column := range columns {
		alias := "c" + strconv.Itoa(i)
		aliased, aliases = append(aliased, reference(column)+" as "+alias), append(aliases, alias)
		if roles[i]&mapping.RoleTitle != 0 {
			title = alias
		}
		if roles[i]&mapping.RoleSubtitle != 0 {
			subtitle = alias
		}
	}
	order := fmt.Sprintf(`tier, length(%[1]s::text), %[1]s::text collate "C", %[2]s::text collate "C"`, title, cmp.Or(subtitle, title))
	matches := fmt.Sprintf("select %s, case when %s then 0 when %s then 1 else 2 end as tier from %s q where %s and %s",
		strings.Join(aliased, ", "), b.matches("%s = %s"), b.matches("starts_with(%s, %s)"),
		sqldb.Subquery(query), b.inScope(s), b.matches("strpos(%s, %s) > 0"))
	if w.bestOfEachID {
		matches = fmt.Sprintf(`select distinct on (c0::text collate "C") * from (%s) matches order by c0::text collate "C", %s`, matches, order)
	}
	// The `where` on dowser_proof is always true. It makes the server evaluate the proof before it reads any row.
	sql := fmt.Sprintf(`with dowser_proof as materialized (select %s as holds)
		select %s, (select holds from dowser_proof) from (%s) best where (select holds from dowser_proof) is not null
		order by %s, c0::text collate "C" limit %d`, b.allSecured(v.secured), strings.Join(aliases, ", "), matches, order, w.rows)
	return sqldb.Statement{SQL: sql, Args: b.args}
}

// allSecured asks twice. pg_roles shows the role as it was when the transaction began, before
// the statement was planned, and row_security_active shows how things are when it runs.
func (b *builder) allSecured(tables []string) string {
	if len(tables) == 0 {
		return "true"
	}
	conditions := []string{"(select not (rolsuper or rolbypassrls) from pg_catalog.pg_roles where rolname = current_user)"}
	for _, name := range tables {
		conditions = append(conditions, fmt.Sprintf("row_security_active(%s)", b.arg(name, "regclass")))
	}
	return strings.Join(conditions, " and ")
}

func reference(column sqldb.Column) string { return "q." + sqldb.Postgres.Quote(column.Name) }

func (b *builder) arg(value any, sqlType string) string {
	b.args = append(b.args, value)
	return fmt.Sprintf("$%d::%s", len(b.args), sqlType)
}

func (b *builder) text(value string) string {
	if b.placeholders[value] == "" {
		b.placeholders[value] = b.arg(value, "text")
	}
	return b.placeholders[value]
}

// matches returns the condition that a comparison of a folded value with the query holds in any
// searched column. No comparison is a LIKE, so no character of the query is a wildcard.
func (b *builder) matches(comparison string) string {
	conditions := []string{"false"}
	for i, column := range b.columns {
		if b.roles[i]&(mapping.RoleSearch|mapping.RoleCode) == 0 {
			continue
		}
		conditions = append(conditions, anyValue(column, func(value string) string {
			folded := b.fold(value)
			condition := fmt.Sprintf(comparison, folded, b.text(b.query.Text))
			if b.roles[i]&mapping.RoleCode != 0 && b.query.Code != "" {
				condition += " or " + b.asCode(comparison, folded)
			}
			return condition
		}))
	}
	return "(" + strings.Join(conditions, " or ") + ")"
}

// anyValue returns SQL that applies a condition to the text of a column's value.
// For an array or JSON, it is true if any value inside meets the condition.
func anyValue(column sqldb.Column, condition func(value string) string) string {
	switch name := reference(column); {
	case column.Type == sqldb.JSON:
		return fmt.Sprintf(`exists (select from jsonb_path_query(to_jsonb(%s), 'strict $.**') v
			where jsonb_typeof(v) not in ('array', 'object') and (%s))`, name, condition("(v #>> '{}')"))
	case column.Array:
		return fmt.Sprintf("exists (select from unnest(%s::text[]) v where %s)", name, condition("v"))
	default:
		return condition(name + "::text")
	}
}

// inScope returns the condition that a row is in the caller's scope. Ids must be equal as text. For
// integers and UUIDs it drops the ids that are spelt otherwise and compares in that type, so that an index serves.
func (b *builder) inScope(s *records.Search) string {
	if s.Scope.All {
		return "true"
	}
	at := slices.IndexFunc(b.roles, func(role mapping.Role) bool { return role&mapping.RoleScope != 0 })
	if at < 0 {
		return "false"
	}
	column := b.columns[at]
	sqlType, fits := "text", func(id string) bool { return !strings.ContainsRune(id, 0) }
	switch column.Type {
	case sqldb.Integer:
		sqlType, fits = "bigint", sqldb.IsInteger
	case sqldb.UUID:
		sqlType, fits = "uuid", sqldb.IsUUID
	default:
	}
	ids := []any{}
	for _, id := range s.Scope.IDs {
		if fits(id) {
			ids = append(ids, id)
		}
	}
	list := b.arg(ids, sqlType+"[]")
	switch {
	case column.Array && column.Type != sqldb.JSON:
		return fmt.Sprintf("%s::%s[] && %s", reference(column), sqlType, list)
	case sqlType != "text":
		return fmt.Sprintf("%s = any(%s)", reference(column), list)
	}
	return anyValue(column, func(value string) string { return fmt.Sprintf("%s = any(%s)", value, list) })
}
