// Package sqldb reads PostgreSQL, MySQL, MariaDB and SQLite as rows of table
// values. Every statement is read-only, and no error holds a password.
package sqldb

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dowser-search/dowser/internal/jsonenc"
	"github.com/dowser-search/dowser/internal/table"
)

const (
	defaultPoolSize = 10
	connectTimeout  = 5 * time.Second
	idleTimeout     = 5 * time.Minute
	closeTimeout    = time.Second
)

// DB is a pool of connections to one database. It is safe for concurrent use.
type DB struct {
	*Dialect
	pool  pool
	turns *turns
}

type pool interface {
	// scan only describes the statement where visit is nil.
	scan(ctx context.Context, s Statement, visit func([]table.Value) bool) ([]Column, error)
	close()
}

// Statement is a query, in the database's own dialect.
type Statement struct {
	SQL  string
	Args []any
	// Settings hold for this statement's transaction, in order. Only PostgreSQL has them.
	Settings []Setting
}

// Setting is a PostgreSQL run-time parameter.
type Setting struct{ Name, Value string }

// Column describes one column of a result.
type Column struct {
	Name string
	// Type is the elements' type where Array is set.
	Type  Type
	Array bool
}

// Type sorts a database's types by what SQL written around them must know.
type Type uint8

// The types that get SQL of their own.
const (
	Other Type = iota
	Integer
	UUID
	Instant
	LocalTime // a date or a time with no zone
	JSON
)

// Open checks a URL. It connects only once there is a statement to run.
func Open(url string) (*DB, error) {
	dialect, address := cutScheme(url)
	if dialect == nil {
		return nil, errScheme
	}
	size, err := poolSize(address)
	if err != nil {
		return nil, err
	}
	connections, err := dialect.open(address, size)
	if err != nil {
		return nil, err
	}
	return &DB{dialect, connections, newTurns(size)}, nil
}

// Close ends the connections, without waiting long for a server that hangs.
func (db *DB) Close() {
	closed := make(chan struct{})
	go func() {
		db.pool.close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
}

// Scan streams a statement's rows to visit, until that returns false. The slice
// is reused for the next row. A result that is cut off is an error.
func (db *DB) Scan(ctx context.Context, s Statement, visit func(row []table.Value) bool) ([]Column, error) {
	columns, err := db.pool.scan(ctx, s, visit)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return columns, err
}

// All returns the rows of a statement that is known to have few.
func (db *DB) All(ctx context.Context, s Statement) ([][]table.Value, error) {
	var rows [][]table.Value
	_, err := db.Scan(ctx, s, func(row []table.Value) bool {
		rows = append(rows, slices.Clone(row))
		return true
	})
	return rows, err
}

// Objects returns each row of a query as a JSON object. More than limit rows is an error.
func (db *DB) Objects(ctx context.Context, limit int, query string, args ...any) ([]table.Value, error) {
	var rows [][]table.Value
	columns, err := db.Scan(ctx, Statement{SQL: query, Args: args}, func(row []table.Value) bool {
		rows = append(rows, slices.Clone(row))
		return len(rows) <= limit
	})
	if err != nil {
		return nil, err
	}
	if len(rows) > limit {
		return nil, fmt.Errorf("the query's result is %w of %d rows", table.ErrLimit, limit)
	}
	names := Names(columns)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("the query has two columns named %q: rename one with `as`", name)
		}
	}
	objects := make([]table.Value, len(rows))
	for i, row := range rows {
		objects[i] = object(names, row)
	}
	return objects, nil
}

func object(names []string, row []table.Value) table.Value {
	b := []byte{'{'}
	for i, value := range row {
		if i > 0 {
			b = append(b, ',')
		}
		b = value.AppendJSON(append(jsonenc.AppendString(b, names[i]), ':'))
	}
	return table.Value{Kind: table.Object, Text: string(append(b, '}'))}
}

// Describe returns a query's columns without reading its rows.
func (db *DB) Describe(ctx context.Context, query string, settings ...Setting) ([]Column, error) {
	s := Statement{SQL: "select * from " + Subquery(query) + " q limit 0", Settings: settings}
	return db.Scan(ctx, s, nil)
}

// Select returns the wanted ones of a query's columns, under the names that the query gives them.
func (db *DB) Select(ctx context.Context, query string, wanted []string, settings ...Setting) ([]Column, error) {
	columns, err := db.Describe(ctx, query, settings...)
	if err != nil {
		return nil, err
	}
	places, err := table.Require(wanted, Names(columns))
	if err != nil {
		return nil, fmt.Errorf("in the query's result, %w", err)
	}
	selected := make([]Column, len(places))
	for i, at := range places {
		selected[i] = columns[at]
	}
	return selected, nil
}

// Names returns the columns' names.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}
