package sqldb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dowser-search/dowser/internal/tabular"
)

// Lookup is a query whose arguments say who is asking. An argument matches
// only a value that is spelt exactly as it is, whatever the column's type and collation.
type Lookup struct {
	db    *DB
	sql   string
	limit int
	// args and uncompared are described at rewriter.
	args, uncompared []int
}

// errMisspelt means that an argument is not how PostgreSQL would write a value of its type.
var errMisspelt = errors.New("an argument is not in its type's own spelling")

// Lookup prepares a query that takes arity arguments and may return up to limit rows.
// It refuses one whose comparisons it cannot make exact, and connects to nothing.
func (db *DB) Lookup(query string, arity, limit int) (*Lookup, error) {
	parsed, taken, err := db.parse(query)
	if err != nil {
		return nil, err
	}
	if taken != arity {
		return nil, fmt.Errorf("the query takes %d arguments but is given %d: write one placeholder, such as %s, for each", taken, arity, db.Param(1))
	}
	if db.Dialect == Postgres { // The other dialects refuse to pass an argument on.
		db.markAliases(parsed)
	}
	r := rewriter{Dialect: db.Dialect}
	if db.Dialect != MySQL { // Numbered placeholders keep their numbers.
		for arg := range arity {
			r.args = append(r.args, arg)
		}
	}
	sql := r.rewrite(parsed, true)
	if r.err != nil {
		return nil, r.err
	}
	if db.Dialect == SQLite { // The driver can interrupt a statement only until its first row, so all the work comes first.
		sql = fmt.Sprintf("with dowser_rows as materialized (select * from %s limit %d) select * from dowser_rows", Subquery(sql), limit+1)
	}
	return &Lookup{db: db, sql: sql, limit: limit, args: r.args, uncompared: r.uncompared}, nil
}

// Objects returns each row as a JSON object. An argument that its column could not even hold finds no rows.
func (l *Lookup) Objects(ctx context.Context, caller Caller, args []any) ([]tabular.Value, error) {
	names, rows, err := l.run(ctx, l.statement(caller, args))
	if err != nil {
		return nil, err
	}
	return objects(names, rows), nil
}

// Columns runs the query with null arguments, and returns the names of its columns.
func (l *Lookup) Columns(ctx context.Context, caller Caller) ([]string, error) {
	names, _, err := l.run(ctx, l.statement(caller, nil))
	return names, err
}

// statement fills the placeholders with args, or with nulls if args is nil.
func (l *Lookup) statement(caller Caller, args []any) Statement {
	s := Statement{SQL: l.sql, Args: make([]any, len(l.args)), Caller: caller, uncompared: l.uncompared}
	if args == nil {
		return s
	}
	for i, arg := range l.args {
		s.Args[i] = args[arg]
		switch args[arg].(type) {
		case int64, uint64: // Text suits a column of any type.
			s.Args[i] = fmt.Sprint(args[arg])
		}
	}
	return s
}

// run returns neither names nor rows if an argument does not fit its type.
func (l *Lookup) run(ctx context.Context, s Statement) (names []string, rows [][]tabular.Value, err error) {
	columns, err := l.db.Scan(ctx, s, func(row []tabular.Value) bool {
		rows = append(rows, slices.Clone(row))
		return len(rows) <= l.limit
	})
	switch {
	case errors.Is(err, errMisspelt) || quotesArgument(err, s.Args) || isBadValue(err) && l.causedByArguments(ctx, s):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case len(rows) > l.limit:
		return nil, nil, fmt.Errorf("the query's result is %w of %d rows", tabular.ErrLimit, l.limit)
	}
	names = Names(columns)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, nil, fmt.Errorf("the query has two columns named %q: rename one with `as`", name)
		}
	}
	return names, rows, nil
}

// causedByArguments tells a bad argument from a bad row or a bad query, which raise the same errors.
// Only an argument fails a statement that reads no row, and passes once the arguments are null.
func (l *Lookup) causedByArguments(ctx context.Context, s Statement) bool {
	s.SQL = "select * from " + Subquery(s.SQL) + " q limit 0"
	if _, err := l.db.All(ctx, s); !isBadValue(err) {
		return false
	}
	s.Args = make([]any, len(s.Args))
	_, err := l.db.All(ctx, s)
	return err == nil
}

// quotesArgument reports whether one of MySQL's functions, such as uuid_to_bin, could not convert an argument.
func quotesArgument(err error, args []any) bool {
	const wrongValue = 1411
	raised, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && raised.Number == wrongValue && slices.ContainsFunc(args, func(arg any) bool {
		return strings.Contains(raised.Message, fmt.Sprintf("value: '%v' for", arg))
	})
}

// isBadValue reports whether a value did not fit a type or a character set.
func isBadValue(err error) bool {
	if raised, ok := errors.AsType[*pgconn.PgError](err); ok {
		const dataException, domainCheck = "22", "23514"
		return raised.Code == domainCheck || strings.HasPrefix(raised.Code, dataException)
	}
	const mixOfTwo, mixOfThree, mixOfMany, impossibleConversion = 1267, 1270, 1271, 3988
	raised, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains([]uint16{mixOfTwo, mixOfThree, mixOfMany, impossibleConversion}, raised.Number)
}

func objects(names []string, rows [][]tabular.Value) []tabular.Value {
	objects := make([]tabular.Value, len(rows))
	for i, row := range rows {
		b := []byte{'{'}
		for j, value := range row {
			if j > 0 {
				b = append(b, ',')
			}
			b, _ = jsontext.AppendQuote(b, names[j]) // It fails only for a name that is not UTF-8.
			b = value.AppendJSON(append(b, ':'))
		}
		objects[i] = tabular.Value{Kind: tabular.Object, Text: string(append(b, '}'))}
	}
	return objects
}
