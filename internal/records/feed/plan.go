package feed

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

// query is a category's query and the store that gets its rows. Full reads and polls share it.
type query struct {
	options SQL
	mapper  *mapping.Mapper
	db      *sqldb.DB
	store   records.Store
	// turn is a lock. A poll holds it from its read to its Update, and a full read
	// until the store has begun its Replace. So a poll's rows are either in the store
	// before the full read looks at the database, or are read after it began.
	turn chan struct{}
}

func (q *query) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case q.turn <- struct{}{}:
		return func() { <-q.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// from is what follows `from` in a statement that reads the query, which is called q there.
func (q *query) from() string { return sqldb.Subquery(q.options.Query) + " q" }

// plan is what the query's columns are at present. It is made anew for each
// full read, so that a migration needs no restart.
type plan struct {
	// columns are the mapper's, then the one for `deleted` if there is one, and then any extra ones.
	columns []sqldb.Column
	// deleted is the place of that column, or -1.
	deleted int
}

func (q *query) plan(ctx context.Context, extra ...string) (*plan, error) {
	p := &plan{deleted: -1}
	wanted := slices.Clone(q.mapper.Columns)
	if q.options.Deleted != "" {
		p.deleted, wanted = len(wanted), append(wanted, q.options.Deleted)
	}
	var err error
	p.columns, err = q.db.Select(ctx, q.options.Query, append(wanted, extra...))
	if err != nil {
		return nil, err
	}
	return p, nil
}

// isDeleted reads a flag or a time of deletion. Any value marks the row but null, zero and the spellings of false.
func (p *plan) isDeleted(row []tabular.Value) bool {
	if p.deleted < 0 {
		return false
	}
	text := strings.ToLower(strings.TrimSpace(row[p.deleted].Text))
	switch text {
	case "", "0", "false", "f", "no", "n":
		return false
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number != 0
	}
	const zeroDate = "0000-00-00" // MySQL has this for a date that was never set.
	return !strings.HasPrefix(text, zeroDate)
}
