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
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

// Options describes a query that is run at each search.
type Options struct {
	// URL names a PostgreSQL database.
	URL    string
	Query  string
	Schema mapping.Schema
	// Role, if set, is the database role that each search runs under.
	Role string
	// Timeout bounds each statement.
	Timeout time.Duration
	// SkipProof is for a category that does not rely on row-level security to keep its
	// callers apart. Without it, each search proves that row-level security applies.
	SkipProof bool
}

// Backend is one `live_sql` category. It answers only after Load has found its query sound.
type Backend struct {
	options Options
	mapper  *mapping.Mapper
	db      *sqldb.DB

	verdict atomic.Pointer[verdict]
	// refutedBy is the pattern of a search whose proof failed, for a query that gives rows only for some patterns.
	refutedBy atomic.Pointer[string]
	// onceSecured has every table that Load has seen with row-level security.
	onceSecured map[string]bool
}

// verdict is what Load has learnt of the query, or why it may not be searched.
type verdict struct {
	// columns are in the mapper's order.
	columns []sqldb.Column
	secured []string
	err     error
}

var _ records.Backend = (*Backend)(nil)

// New checks the database's URL, and connects to nothing yet.
func New(options Options, pools *sqldb.Pools) (*Backend, error) {
	if sqldb.DialectOf(options.URL) != sqldb.Postgres {
		return nil, errors.New("`live_sql` needs a postgres:// URL; for other databases use `sql`")
	}
	db, err := pools.Open(options.URL)
	if err != nil {
		return nil, err
	}
	b := &Backend{options: options, mapper: mapping.New(options.Schema), db: db, onceSecured: map[string]bool{}}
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
	claims, err := encodeClaims(s.Identity.Claims)
	if err != nil {
		return err
	}
	// One id more than the cap shows that there are more. Where bad rows take
	// places, the search goes deeper, and looks at the other rows of their ids too.
	found, err := b.fetch(ctx, s, v, claims, window{rows: records.Cap + 1, bestOfEachID: true})
	for rows := deeper * records.Cap; err == nil && !found.complete; rows *= deeper {
		found, err = b.fetch(ctx, s, v, claims, window{rows: rows})
	}
	if err != nil {
		return err
	}
	found.ranking.Finish()
	s.LeftOut = records.LeftOut{Count: found.bad.Count, Named: found.bad.First}
	return nil
}

// deeper is the factor by which a search's window grows.
const deeper = 10

// page is what one statement found.
type page struct {
	ranking *records.Ranking
	bad     mapping.BadRows
	// complete is set unless a good row could have been pushed out by a bad one.
	complete bool
}

func (b *Backend) fetch(ctx context.Context, s *records.Search, v *verdict, claims string, w window) (*page, error) {
	statement, pattern := searchStatement(b.options.Query, v, b.mapper.Roles, s, w), likePattern(s.Query)
	statement.Settings = b.settings(claims, pattern)
	statement.Caller = sqldb.Caller{Issuer: s.Identity.Issuer, Subject: s.Identity.Subject, Source: "category " + s.Category}
	if !b.options.SkipProof {
		statement.Unless = b.withoutClaims(pattern, 1)
	}
	found, ids := &page{ranking: records.NewRanking(s)}, map[string]bool{}
	rows, secured := 0, true
	_, err := b.db.Scan(ctx, statement, func(row []tabular.Value) bool {
		rows++
		secured = secured && row[len(row)-1].Text == "true"
		if len(ids) > records.Cap {
			return true
		}
		var record records.Record
		if err := b.mapper.Map(row, &record); err != nil {
			found.bad.Add(mapping.WithID(row, err))
			return true
		}
		ids[record.ID] = true
		found.ranking.Add(&record)
		return true
	})
	switch {
	case errors.Is(err, sqldb.ErrRefuted):
		b.refutedBy.Store(&pattern)
		return nil, b.shut(errRowsWithoutClaims)
	case !secured:
		return nil, b.shut(errUnguarded)
	case errors.Is(err, sqldb.ErrBusy):
		return nil, runner.Excuse(err)
	case sqldb.RaisedByQuery(err):
		return nil, runner.Doubt(err) // The policy may have failed only on this caller's claims.
	case w.bestOfEachID:
		found.complete = found.bad.Count == 0
	default:
		found.complete = len(ids) > records.Cap || rows < w.rows
	}
	return found, err
}

// withoutNUL rewrites JSON's escape for NUL. It steps over each escaped backslash, which starts no escape.
var withoutNUL = strings.NewReplacer(`\\`, `\\`, `\u0000`, `\ufffd`)

// encodeClaims returns claims as JSON that PostgreSQL can read. PostgreSQL refuses a whole document
// for one NUL, so that becomes U+FFFD. Dropping it instead would turn one id into another.
func encodeClaims(claims map[string]any) (string, error) {
	encoded, err := json.Marshal(claims)
	return withoutNUL.Replace(string(encoded)), err
}

var likeEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// likePattern lets the user's query narrow its rows by an index of its own, since none can serve our folding.
func likePattern(q *records.Query) string {
	return "%" + likeEscapes.Replace(strings.Join(strings.Fields(q.Typed), " ")) + "%"
}

// settings last for one transaction, so nothing of one caller's reaches the next on a shared connection.
func (b *Backend) settings(claims, pattern string) []sqldb.Setting {
	settings := []sqldb.Setting{
		{Name: "statement_timeout", Value: strconv.FormatInt(max(b.options.Timeout.Milliseconds(), 1), 10)},
		{Name: "jit", Value: "off"}, // compiling takes longer than a keystroke may
		{Name: "row_security", Value: "on"},
		{Name: "request.jwt.claims", Value: claims},
		{Name: "dowser.pattern", Value: pattern},
	}
	if b.options.Role != "" {
		settings = append(settings, sqldb.Setting{Name: "role", Value: b.options.Role})
	}
	return settings
}
