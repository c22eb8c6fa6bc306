// Package livesql searches a PostgreSQL query at each call, as the caller, so
// that the database's row-level security can decide what is seen.
package livesql

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

// Backend is one `live_sql` category. It answers only after Load has found its query sound.
type Backend struct {
	cfg    *config.LiveSQL
	mapper *table.Mapper
	db     *sqldb.DB
	// guarded is set where row-level security alone draws the boundary.
	guarded bool

	verdict atomic.Pointer[verdict]
	// foundBy is the pattern of a search that found rows, and witnessed is set once the proof has held for one.
	foundBy   atomic.Pointer[string]
	witnessed atomic.Bool
}

// verdict is the query's columns, in the mapper's order, or why it may not be searched.
type verdict struct {
	columns []sqldb.Column
	err     error
}

var _ records.Backend = (*Backend)(nil)

// New checks the database's URL, and connects to nothing yet.
func New(category *config.Category, pools *sqldb.Pools) (*Backend, error) {
	if sqldb.DialectOf(category.LiveSQL.URL) != sqldb.Postgres {
		return nil, errors.New("`live_sql` needs a postgres:// URL; for other databases use `sql`")
	}
	db, err := pools.Open(category.LiveSQL.URL)
	if err != nil {
		return nil, err
	}
	b := &Backend{
		cfg: category.LiveSQL, mapper: table.NewMapper(category), db: db,
		guarded: category.Scope.Kind == config.ScopeSource,
	}
	b.verdict.Store(&verdict{err: errors.New("the query has not been checked yet")})
	return b, nil
}

// Search implements records.Backend.
func (b *Backend) Search(ctx context.Context, s *records.Search) error {
	v := b.verdict.Load()
	if v.err != nil {
		return v.err
	}
	if strings.ContainsRune(s.Query.Text, 0) { // PostgreSQL's text cannot hold it
		return nil
	}
	claims, err := json.Marshal(s.Identity.Claims)
	if err != nil {
		return err
	}
	statement := searchStatement(b.cfg.Query, v.columns, b.mapper.Roles, s)
	pattern := likePattern(s.Query)
	statement.Settings = b.settings(string(claims), pattern)
	rows, err := b.db.All(ctx, statement)
	if err == nil && len(rows) > 0 {
		err = b.witness(ctx, pattern)
	}
	if err != nil {
		return err
	}
	ranking := records.NewRanking(s)
	for _, row := range rows {
		var record records.Record
		if err := b.mapper.Map(row, &record); err == nil {
			ranking.Add(&record)
		} else if !errors.Is(err, table.ErrLimit) {
			return err
		}
	}
	ranking.Finish()
	return nil
}

var likeEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// likePattern lets the user's query narrow its rows by an index of its own, since none can serve our folding.
func likePattern(q *records.Query) string {
	return "%" + likeEscapes.Replace(strings.Join(strings.Fields(q.Typed), " ")) + "%"
}

// settings last for one transaction, so nothing of one caller's reaches the next on a shared connection.
func (b *Backend) settings(claims, pattern string) []sqldb.Setting {
	settings := []sqldb.Setting{
		{Name: "statement_timeout", Value: strconv.FormatInt(max(b.cfg.Timeout.Milliseconds(), 1), 10)},
		{Name: "jit", Value: "off"}, // compiling takes longer than a keystroke may
		{Name: "row_security", Value: "on"},
		{Name: "request.jwt.claims", Value: claims},
		{Name: "dowser.pattern", Value: pattern},
	}
	if b.cfg.Role != "" {
		settings = append(settings, sqldb.Setting{Name: "role", Value: b.cfg.Role})
	}
	return settings
}
