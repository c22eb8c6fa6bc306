package sqldb

import (
	"context"
	"fmt"
)

// securedTables finds a query's tables by the locks that parsing it takes, and never runs it.
const securedTables = `with unused as %s
	select distinct current_user::text, c.oid::regclass::text
	from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
	where l.pid = pg_backend_pid() and c.relrowsecurity and row_security_active(c.oid) order by 2`

// SecuredTables returns the database role, and the tables of a statement in which row-level security
// applies to that role. It is for advice, so it returns none where the database cannot tell.
func (db *DB) SecuredTables(ctx context.Context, s Statement) (role string, tables []string) {
	if db.Dialect != Postgres {
		return "", nil
	}
	s.SQL = fmt.Sprintf(securedTables, Subquery(s.SQL))
	rows, _ := db.All(ctx, s)
	for _, row := range rows {
		role, tables = row[0].Text, append(tables, row[1].Text)
	}
	return role, tables
}

// HiddenTable returns one of the query's secured tables in which the role sees no row, if there is one.
func (l *Lookup) HiddenTable(ctx context.Context, caller Caller) (role, table string) {
	role, tables := l.db.SecuredTables(ctx, l.statement(caller, nil))
	for _, table := range tables {
		// PostgreSQL has quoted the name where that is needed.
		rows, err := l.db.All(ctx, Statement{SQL: "select 1 from " + table + " limit 1", Caller: caller})
		if err == nil && len(rows) == 0 {
			return role, table
		}
	}
	return "", ""
}
