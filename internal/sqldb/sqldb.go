// Package sqldb reads PostgreSQL, MySQL, MariaDB and SQLite as rows of table
// values. Every statement is read-only, and no error holds a password.
package sqldb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dowser-search/dowser/internal/tabular"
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
	// open ends when the DB is closed, and every statement with it.
	open context.Context //nolint:containedctx // it is a lifetime, not a request
	shut context.CancelFunc
}

type pool interface {
	// scan only describes the statement where visit is nil.
	scan(ctx context.Context, s Statement, visit func([]tabular.Value) bool) ([]Column, error)
	close()
}

// Statement is a query, in the database's own dialect.
type Statement struct {
	SQL  string
	Args []any
	// Settings hold for this statement's transaction, in order. Only PostgreSQL has them.
	Settings []Setting
	// Caller bounds the connections that one person can hold.
	Caller Caller
	// Unless runs next, in the same transaction and snapshot, after its own settings. If it returns a row, the
	// statement fails with ErrRefuted. An error that its own logic raises counts as no row. Only PostgreSQL has it.
	Unless *Statement

	// unseen has the arguments of a Lookup that only their types can keep exact.
	unseen []int
}

// ErrRefuted means that a statement's Unless returned a row.
var ErrRefuted = errors.New("the statement's condition does not hold")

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
	db := &DB{Dialect: dialect, pool: connections, turns: newTurns(size)}
	db.open, db.shut = context.WithCancel(context.Background())
	return db, nil
}

// Close stops the statements and ends the connections, without waiting long for a server that hangs.
func (db *DB) Close() {
	db.shut()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	go func() {
		defer cancel()
		// A statement keeps its turn until the server has stopped it.
		if err := db.turns.connections.Acquire(ctx, db.turns.size); err == nil {
			defer db.turns.connections.Release(db.turns.size)
		}
		db.pool.close()
	}()
	<-ctx.Done()
}

// All returns the rows of a statement that is known to have few.
func (db *DB) All(ctx context.Context, s Statement) ([][]tabular.Value, error) {
	var rows [][]tabular.Value
	_, err := db.Scan(ctx, s, func(row []tabular.Value) bool {
		rows = append(rows, slices.Clone(row))
		return true
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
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
	places, err := tabular.Require(wanted, Names(columns))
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
