package livesql

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
)

const (
	proofInterval = time.Minute
	// proofSlack is what a check may take beyond its statement's timeout, for connecting.
	proofSlack = 8 * time.Second
	noClaims   = "{}"
	anyText    = "%"
)

var errRowsWithoutClaims = errors.New("the query returns rows to a caller with no claims, so `scope: source` would show " +
	"them to everyone: enable row-level security on its tables, with policies that read request.jwt.claims")

// Load implements runner.Source. It checks the query, and with `scope: source` proves that row-level security guards it.
func (b *Backend) Load(ctx context.Context) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, b.cfg.Timeout+proofSlack)
	defer cancel()
	columns, err := b.db.Select(ctx, b.cfg.Query, b.mapper.Columns, b.settings(noClaims, anyText)...)
	if err == nil {
		err = b.try(ctx)
	}
	b.verdict.Store(&verdict{columns, err})
	return runner.Result{Schedule: runner.Schedule{Next: proofInterval}}, err
}

func (b *Backend) try(ctx context.Context) error {
	if !b.guarded {
		_, err := b.rowsWithoutClaims(ctx, anyText, 0) // only running it shows a missing grant
		return err
	}
	if err := b.checkRole(ctx); err != nil {
		return err
	}
	if err := b.prove(ctx, anyText); err != nil {
		return err
	}
	if pattern := b.foundBy.Load(); pattern != nil { // that search may have had no time left for its witness
		return b.witness(ctx, *pattern)
	}
	return nil
}

// roleQuery finds the tables of a query by the locks that parsing it takes, and never runs it.
const roleQuery = `with unused as %s
	select current_user::text, rolsuper, rolbypassrls, (
		select min(c.oid::regclass::text) from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
		where l.pid = pg_backend_pid() and c.relrowsecurity and not row_security_active(c.oid))
	from pg_catalog.pg_roles where rolname = current_user`

// checkRole refuses a role to which row-level security does not apply.
func (b *Backend) checkRole(ctx context.Context) error {
	rows, err := b.db.All(ctx, sqldb.Statement{SQL: fmt.Sprintf(roleQuery, sqldb.Subquery(b.cfg.Query)), Settings: b.settings(noClaims, anyText)})
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return errors.New("the current role no longer exists")
	}
	var exemption string
	switch role, superuser, bypasses, owned := rows[0][0].Text, rows[0][1].Text, rows[0][2].Text, rows[0][3].Text; {
	case superuser == "true":
		exemption = fmt.Sprintf("the role %q is a superuser", role)
	case bypasses == "true":
		exemption = fmt.Sprintf("the role %q has BYPASSRLS", role)
	case owned != "":
		exemption = fmt.Sprintf("the role %q is an owner of the table %s, which does not force it", role, owned)
	default:
		return nil
	}
	return fmt.Errorf("row-level security does not apply, as %s: set `role` to an ordinary role", exemption)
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

// witness repeats the proof for the first search that finds rows, before
// they go out, since a proof made where there were none to see shows nothing.
func (b *Backend) witness(ctx context.Context, pattern string) error {
	if !b.guarded || b.witnessed.Load() {
		return nil
	}
	b.foundBy.Store(&pattern)
	err := b.prove(ctx, pattern)
	if err == nil {
		b.witnessed.Store(true)
	} else if errors.Is(err, errRowsWithoutClaims) {
		b.verdict.Store(&verdict{err: err}) // or failing only where there are rows would tell of them
	}
	return err
}

// rowsWithoutClaims counts up to limit. A policy that raises an error shows none.
func (b *Backend) rowsWithoutClaims(ctx context.Context, pattern string, limit int) (int, error) {
	rows, err := b.db.All(ctx, sqldb.Statement{
		SQL:      fmt.Sprintf("select 1 from %s q limit %d", sqldb.Subquery(b.cfg.Query), limit),
		Settings: b.settings(noClaims, pattern),
	})
	if sqldb.RaisedByQuery(err) {
		return 0, nil
	}
	return len(rows), err
}
