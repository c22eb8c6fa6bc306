package feed

import (
	"context"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

// plan is what the query's columns are at present. It is made anew for each
// full read, so that a migration needs no restart.
type plan struct {
	from string
	// columns are the mapper's, then the one for `deleted` if there is one.
	columns []sqldb.Column
	deleted int // where that is; -1 for nowhere
	stamp   sqldb.Column
}

func (r *sqlRun) plan(ctx context.Context) (*plan, error) {
	p := &plan{from: sqldb.Subquery(r.cfg.Query) + " q", deleted: -1}
	wanted := slices.Clone(r.mapper.Columns)
	if r.cfg.Deleted != "" {
		p.deleted, wanted = len(wanted), append(wanted, r.cfg.Deleted)
	}
	read := len(wanted)
	if r.cfg.UpdatedAt != "" {
		wanted = append(wanted, r.cfg.UpdatedAt)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.patience, errSilent(r.patience))
	defer cancel()
	columns, err := r.db.Select(ctx, r.cfg.Query, wanted)
	if err != nil {
		return nil, err
	}
	p.columns, p.stamp = columns[:read], columns[len(columns)-1]
	return p, nil
}

// isDeleted reads a flag or a time of deletion: anything counts but null and the spellings of false.
func (p *plan) isDeleted(row []table.Value) bool {
	if p.deleted < 0 {
		return false
	}
	switch strings.ToLower(row[p.deleted].Text) {
	case "", "0", "false", "f", "no", "n":
		return false
	}
	return true
}
