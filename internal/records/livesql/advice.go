package livesql

import (
	"context"
	"fmt"

	"github.com/dowser-search/dowser/internal/sqldb"
)

// tablesWithoutPolicy finds the query's tables, as tablesQuery does, and keeps those on which
// row-level security applies while no policy lets the role select a row. The role 0 is PUBLIC.
const tablesWithoutPolicy = `with unused as %s
	select distinct current_user::text, c.oid::regclass::text
	from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
	where l.pid = pg_backend_pid() and c.relrowsecurity and row_security_active(c.oid) and not exists (
		select from pg_catalog.pg_policy p, unnest(p.polroles) r
		where p.polrelid = c.oid and p.polpermissive and p.polcmd in ('r', '*')
			and case when r = 0 then true else pg_has_role(r, 'usage') end
	) order by 2`

// advice warns of a query that runs without an error and yet can show nothing to anyone.
func (b *Backend) advice(ctx context.Context) (warnings []string) {
	tables, err := b.db.All(ctx, sqldb.Statement{
		SQL:      fmt.Sprintf(tablesWithoutPolicy, sqldb.Subquery(b.options.Query)),
		Settings: b.settings(noClaims, anyText),
	})
	if err != nil || len(tables) == 0 {
		return nil
	}
	// A view reads its tables as its owner, and so may give rows that no policy gives the role.
	if seen, err := b.rowsWithoutClaims(ctx, anyText, 1); err == nil && seen > 0 {
		return nil
	}
	for _, row := range tables {
		role, table := row[0].Text, row[1].Text
		warnings = append(warnings, fmt.Sprintf("the table %s has row-level security but no policy that lets the role %q select, "+
			"so searches most likely find nothing: create a policy for that role", table, role))
	}
	return warnings
}
