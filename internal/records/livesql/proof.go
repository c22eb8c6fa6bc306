package livesql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
)

// A category with `scope: source` relies on row-level security alone, so a fault in
// that would show every row to everyone. Each search therefore proves two things,
// in its own transaction:
//
//  1. Row-level security still applies to the role on each table where it did before.
//     The search's own statement asks this, since no lock keeps a role from being altered.
//  2. The query shows nothing to a caller with no claims. This runs after the search, so it
//     shares the search's snapshot, and the search's locks keep tables, views and policies as they were.
//
// Load makes the same proof between searches. It also learns which tables are
// secured, and can explain a failure to the operator.

const (
	// proofInterval is the pause between two loads. It is a judgement, and no search depends on it being short.
	proofInterval = time.Minute
	// proofSlack is the time that a load has for connecting, on top of its statements' timeout. It is a judgement.
	proofSlack = 8 * time.Second

	noClaims = "{}"
	// anyText is the LIKE pattern that every text matches.
	anyText = "%"
)

var (
	errRowsWithoutClaims = errors.New("the query returns rows to a caller with no claims, so `scope: source` would show " +
		"them to everyone: enable row-level security on its tables, with policies that read request.jwt.claims")
	errUnguarded = errors.New("row-level security no longer applies to the role on all of the query's secured tables")
)

// Load implements runner.Source. It checks the query, and with `scope: source` proves that row-level security guards it.
func (b *Backend) Load(ctx context.Context) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout+proofSlack)
	defer cancel()
	var v verdict
	v.columns, v.err = b.db.Select(ctx, b.options.Query, b.mapper.Columns, b.settings(noClaims, anyText)...)
	if rank := b.options.Schema.Rank; v.err == nil && rank != "" {
		v.err = checkRank(v.columns[slices.Index(b.mapper.Columns, rank)])
	}
	if v.err == nil {
		v.secured, v.err = b.check(ctx)
	}
	b.verdict.Store(&v)
	result := runner.Result{Schedule: runner.Schedule{Next: proofInterval}}
	if v.err == nil {
		result.Warnings = b.advice(ctx)
	}
	return result, v.err
}

// check runs the query with no claims, and returns the tables on which row-level security must go on applying.
func (b *Backend) check(ctx context.Context) (secured []string, err error) {
	if b.options.SkipProof {
		_, err := b.rowsWithoutClaims(ctx, anyText, 0) // A missing grant shows only when the query is run.
		return nil, err
	}
	tables, err := b.tables(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.prove(ctx, anyText); err != nil {
		return nil, err
	}
	if pattern := b.refutedBy.Load(); pattern != nil {
		if err := b.prove(ctx, *pattern); err != nil {
			return nil, err
		}
		b.refutedBy.CompareAndSwap(pattern, nil)
	}
	for _, t := range tables {
		// The proof alone would miss this in a join, where another table's policy may hide every row from a caller with no claims.
		if b.onceSecured[t.name] && !t.secured {
			return nil, fmt.Errorf("the table %s has lost its row-level security: enable it again, or restart Dowser if that was meant", t.name)
		}
		if t.secured {
			b.onceSecured[t.name] = true
			secured = append(secured, t.name)
		}
	}
	return secured, nil
}

// tablesQuery describes the role and each table that a query reads. PostgreSQL locks a query's
// tables when it parses it, so pg_locks lists them although the query is never run.
//
// A table is identified by its name, which still holds after the table is swapped for a copy.
// Its OID is used where the role may not look up names in its schema, as behind a view.
const tablesQuery = `with unused as %s
	select current_user::text, rolsuper, rolbypassrls, t.* from pg_catalog.pg_roles left join (
		select case when has_schema_privilege(c.relnamespace, 'usage') then c.oid::regclass::text else c.oid::text end,
			c.relrowsecurity, row_security_active(c.oid)
		from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
		where l.pid = pg_backend_pid() and c.relkind in ('r', 'p')
	) t on true where rolname = current_user order by 4`

type relation struct {
	name    string
	secured bool
}

// tables returns the tables that the query reads. It refuses a role to which row-level security does not apply.
func (b *Backend) tables(ctx context.Context) ([]relation, error) {
	rows, err := b.db.All(ctx, sqldb.Statement{SQL: fmt.Sprintf(tablesQuery, sqldb.Subquery(b.options.Query)), Settings: b.settings(noClaims, anyText)})
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the current role no longer exists")
	}
	var tables []relation
	for _, row := range rows {
		is := func(column int) bool { return row[column].Text == "true" }
		role, superuser, bypasses := row[0].Text, is(1), is(2)
		t, applies := relation{name: row[3].Text, secured: is(4)}, is(5)
		var exemption string
		switch {
		case superuser:
			exemption = "is a superuser"
		case bypasses:
			exemption = "has BYPASSRLS"
		case t.secured && !applies:
			exemption = fmt.Sprintf("is an owner of the table %s, which does not force it", t.name)
		default:
			tables = append(tables, t)
			continue
		}
		return nil, fmt.Errorf("row-level security does not apply, as the role %q %s: set `role` to an ordinary role", role, exemption)
	}
	return tables, nil
}

// prove shows that a caller with no claims sees no row.
func (b *Backend) prove(ctx context.Context, pattern string) error {
	seen, err := b.rowsWithoutClaims(ctx, pattern, 1)
	if err != nil {
		return fmt.Errorf("prove that row-level security applies: %w", err)
	}
	if seen > 0 {
		return errRowsWithoutClaims
	}
	return nil
}

// rowsWithoutClaims counts the rows, up to limit, that a caller with no claims sees.
// If the policy raises an error for that caller, the count is zero.
func (b *Backend) rowsWithoutClaims(ctx context.Context, pattern string, limit int) (int, error) {
	rows, err := b.db.All(ctx, *b.withoutClaims(pattern, limit))
	if sqldb.RaisedByQuery(err) {
		return 0, nil
	}
	return len(rows), err
}

// withoutClaims returns the statement that runs the query with no claims. It materializes
// the query to hide the limit from the planner, which would otherwise expect to find a row
// soon, and so scan the whole table where an index could show that there is none.
func (b *Backend) withoutClaims(pattern string, limit int) *sqldb.Statement {
	return &sqldb.Statement{
		SQL:      fmt.Sprintf("with seen as materialized (select from %s q) select 1 from seen limit %d", sqldb.Subquery(b.options.Query), limit),
		Settings: b.settings(noClaims, pattern),
	}
}

// disable makes every search fail until a Load passes. If only the searches that met
// an unguarded row failed, a caller could learn from the failures which hidden rows exist.
func (b *Backend) disable(cause error) error {
	b.verdict.Store(&verdict{err: cause})
	return cause
}
