package livesql

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/sqldb"
)

// builder writes one statement's SQL. Whatever comes from the caller is passed as an argument.
type builder struct {
	*verdict
	mapper  *mapping.Mapper
	options *Options
	query   *records.Query
	args    []any
	// placeholders maps each text that is already among args to its placeholder, such as $1::text.
	placeholders map[string]string
}

func (b *Backend) newBuilder(v *verdict, q *records.Query) *builder {
	return &builder{verdict: v, mapper: b.mapper, options: &b.options, query: q, placeholders: map[string]string{}}
}

// window says how many of the matching rows a statement selects, and whether it takes only one for each id.
type window struct {
	rows         int
	bestOfEachID bool
}

// search selects the best rows in scope, in the order of records.Grade and then of Record.AppendOrder.
func (b *builder) search(s *records.Search, w window) sqldb.Statement {
	var keys, order []string
	sortBy := func(value, direction string) (alias string) {
		alias = "k" + strconv.Itoa(len(keys))
		keys, order = append(keys, value+" as "+alias), append(order, alias+direction)
		return alias
	}
	schema := &b.options.Schema
	title := shown(b.column(schema.Title))
	sortBy(b.grade(title), "")
	if schema.Rank != "" {
		sortBy(rank(b.column(schema.Rank)), " desc nulls last")
	}
	folded := sortBy(b.foldInFull(title), "")
	order = slices.Insert(order, len(order)-1, "length("+folded+")")
	sortBy(title, "")
	id := sortBy(shown(b.columns[0]), "")
	// The rest tells apart rows that share an id.
	if schema.Subtitle != "" {
		sortBy(shown(b.column(schema.Subtitle)), "")
	}
	for _, name := range schema.Metadata {
		sortBy(reference(b.column(name))+`::text collate "C"`, "")
	}
	// The offset has each key worked out once.
	rows := b.rowsWhere(b.inScope(s.Scope)+" and "+b.matches(), keys...) + " offset 0"
	byOrder := strings.Join(order, ", ")
	if w.bestOfEachID {
		rows = fmt.Sprintf("select distinct on (%[1]s) * from (%[2]s) matches order by %[1]s, %[3]s", id, rows, byOrder)
	}
	return b.withProof(rows, fmt.Sprintf("order by %s limit %d", byOrder, w.rows))
}

// read selects the rows of an id that are in scope.
func (b *builder) read(r *records.Read) sqldb.Statement {
	return b.withProof(b.rowsWhere(b.hasID(r.ID)+" and "+b.inScope(r.Scope)), "")
}

// exists selects a row if any has the id.
func (b *builder) exists(id string) sqldb.Statement {
	sql := fmt.Sprintf("select 1 from %s q where %s limit 1", sqldb.Subquery(b.options.Query), b.hasID(id))
	return sqldb.Statement{SQL: sql, Args: b.args}
}

func (b *builder) hasID(id string) string {
	if !isText(id) {
		return "false"
	}
	return fmt.Sprintf("%s and %s = %s", b.hasOneOf(b.columns[0], []string{id}), shown(b.columns[0]), b.text(id))
}

// rowsWhere selects the mapper's columns as c0, c1 and so on, and then the further values.
func (b *builder) rowsWhere(condition string, further ...string) string {
	var selected []string
	for i, column := range b.columns {
		selected = append(selected, fmt.Sprintf("%s as c%d", reference(column), i))
	}
	return fmt.Sprintf("select %s from %s q where %s", strings.Join(append(selected, further...), ", "), sqldb.Subquery(b.options.Query), condition)
}

// withProof selects the mapper's columns from rows. A last column says whether
// row-level security applied to all of the secured tables when the statement began.
func (b *builder) withProof(rows, ending string) sqldb.Statement {
	var aliases []string
	for i := range b.columns {
		aliases = append(aliases, "c"+strconv.Itoa(i))
	}
	// The `where` on dowser_proof is always true. It makes the server evaluate the proof before it reads any row.
	sql := fmt.Sprintf(`with dowser_proof as materialized (select %s as holds)
		select %s, (select holds from dowser_proof) from (%s) found where (select holds from dowser_proof) is not null %s`,
		b.allSecured(), strings.Join(aliases, ", "), rows, ending)
	return sqldb.Statement{SQL: sql, Args: b.args}
}

// allSecured asks twice. pg_roles shows the role as it was when the transaction began, before
// the statement was planned, and row_security_active shows how things are when it runs.
func (b *builder) allSecured() string {
	if len(b.secured) == 0 {
		return "true"
	}
	conditions := []string{"(select not (rolsuper or rolbypassrls) from pg_catalog.pg_roles where rolname = current_user)"}
	for _, name := range b.secured {
		conditions = append(conditions, fmt.Sprintf("row_security_active(%s::regclass)", b.arg(name)))
	}
	return strings.Join(conditions, " and ")
}

// column returns the query's column for a name in the schema.
func (b *builder) column(name string) sqldb.Column {
	return b.columns[slices.Index(b.mapper.Columns, name)]
}

// withRole yields the columns that have any of some roles, each with all of its own.
func (b *builder) withRole(some mapping.Role) iter.Seq2[sqldb.Column, mapping.Role] {
	return func(yield func(sqldb.Column, mapping.Role) bool) {
		for i, role := range b.mapper.Roles {
			if role&some != 0 && !yield(b.columns[i], role) {
				return
			}
		}
	}
}

func (b *builder) arg(value any) string {
	b.args = append(b.args, value)
	return "$" + strconv.Itoa(len(b.args))
}

func (b *builder) text(value string) string {
	if b.placeholders[value] == "" {
		b.placeholders[value] = b.arg(value) + "::text"
	}
	return b.placeholders[value]
}
