package livesql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

// builder writes one search's SQL. All that comes from the caller goes in arguments.
type builder struct {
	columns []sqldb.Column
	roles   []table.Role
	query   *records.Query
	args    []any
	// placeholders has the one of each text that is already among args.
	placeholders map[string]string
}

// searchStatement selects the best row of each id in scope, by tier, and one id more than the cap.
// A row with no id is left out, as it is from a full read.
func searchStatement(query string, columns []sqldb.Column, roles []table.Role, s *records.Search) sqldb.Statement {
	b := &builder{columns: columns, roles: roles, query: s.Query, placeholders: map[string]string{}}
	var aliased, aliases []string
	var title, subtitle string
	for i, column := range columns {
		alias := "c" + strconv.Itoa(i)
		aliased, aliases = append(aliased, reference(column)+" as "+alias), append(aliases, alias)
		if roles[i]&table.RoleTitle != 0 {
			title = alias
		}
		if roles[i]&table.RoleSubtitle != 0 {
			subtitle = alias
		}
	}
	order := fmt.Sprintf(`tier, length(%[1]s::text), %[1]s::text collate "C", %[2]s::text collate "C"`, title, cmp.Or(subtitle, title))
	sql := fmt.Sprintf(`select %[1]s from (
		select distinct on (c0::text collate "C") * from (
			select %[2]s, case when %[3]s then 0 when %[4]s then 1 else 2 end as tier
			from %[5]s q where %[9]s::text <> '' and %[6]s and %[7]s
		) matches order by c0::text collate "C", %[8]s
	) best order by %[8]s, c0::text collate "C" limit %[10]d`,
		strings.Join(aliases, ", "), strings.Join(aliased, ", "),
		b.matches("%s = %s"), b.matches("starts_with(%s, %s)"),
		sqldb.Subquery(query), b.inScope(s), b.matches("strpos(%s, %s) > 0"), order, reference(columns[0]), records.Cap+1)
	return sqldb.Statement{SQL: sql, Args: b.args}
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

// matches is true where a comparison of a folded value with the query holds in
// any searched column. None is a LIKE, so no character of the query is a wildcard.
func (b *builder) matches(comparison string) string {
	conditions := []string{"false"}
	for i, column := range b.columns {
		if b.roles[i]&(table.RoleSearch|table.RoleCode) == 0 {
			continue
		}
		conditions = append(conditions, anyValue(column, func(value string) string {
			folded := b.fold(value)
			condition := fmt.Sprintf(comparison, folded, b.text(b.query.Text))
			if b.roles[i]&table.RoleCode != 0 && b.query.Code != "" {
				condition += " or " + b.asCode(comparison, folded)
			}
			return condition
		}))
	}
	return "(" + strings.Join(conditions, " or ") + ")"
}

// anyValue is true where a condition holds for the text of a column's value, or of any value inside it.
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

// inScope compares ids as exact text, yet in the column's own type where it can, so that an index serves.
func (b *builder) inScope(s *records.Search) string {
	if s.Scope.All {
		return "true"
	}
	at := slices.IndexFunc(b.roles, func(role table.Role) bool { return role&table.RoleScope != 0 })
	if at < 0 {
		return "false"
	}
	column := b.columns[at]
	sqlType, fits := "text", func(id string) bool { return !strings.ContainsRune(id, 0) }
	switch column.Type {
	case sqldb.Integer:
		sqlType, fits = "bigint", isInteger
	case sqldb.UUID:
		sqlType, fits = "uuid", isUUID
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

// isInteger and isUUID accept only the spelling that PostgreSQL itself writes: 007 is not 7.
func isInteger(id string) bool {
	n, err := strconv.ParseInt(id, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == id
}

func isUUID(id string) bool {
	parsed, err := uuid.Parse(id)
	return err == nil && parsed.String() == id
}
