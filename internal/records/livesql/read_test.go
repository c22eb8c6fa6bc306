package livesql_test

import (
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/livesql"
)

func readAs(t *testing.T, b *livesql.Backend, org, id string) (int, error) {
	t.Helper()
	rows, err := b.Read(t.Context(), &records.Read{ID: id, Scope: &backendtest.Staff, Identity: &access.Identity{Claims: map[string]any{"org": org}}})
	return len(rows), err
}

func TestAReadIsGuardedAsASearchIs(t *testing.T) {
	t.Parallel()
	for _, change := range []string{"alter table people disable row level security", "alter policy own on people using (true)", "alter role ROLE bypassrls"} {
		d, role := secured(t, ownRows)
		b := mustOpen(t, category(d.URL, "select * from people", role, byPolicy))
		for id, want := range map[string]int{"1": 1, "2": 0, "3": 0} {
			if got, err := readAs(t, b, "a", id); err != nil || got != want {
				t.Errorf("%s has %d rows (%v), want %d", id, got, err, want)
			}
		}
		d.Exec(t, strings.ReplaceAll(change, "ROLE", role))
		for _, id := range []string{"2", "3"} {
			if got, err := readAs(t, b, "a", id); err == nil || got > 0 {
				t.Errorf("after %q, %s has %d rows, %v", change, id, got, err)
			}
		}
	}
}

func TestExists(t *testing.T) {
	t.Parallel()
	// The login may take the role, but has none of its grants or policies.
	const login = "create role ROLE_login login noinherit in role ROLE; "
	for _, c := range []struct {
		name, policy, change string
		// hidden is a row that the role does not see without claims.
		hidden, missing string
	}{
		{"an owner", ownRows, "alter table people owner to ROLE_login", "exists", "missing"},
		{"BYPASSRLS", ownRows, "grant select on people to ROLE_login; alter role ROLE_login bypassrls", "exists", "missing"},
		{"a policy that shows it the row", ownRows, "grant select on people to ROLE_login; create policy p on people to ROLE_login using (id = '2')", "exists", "unknown"},
		{"a policy that hides the row", ownRows, "grant select on people to ROLE_login", "unknown", "unknown"},
		{"a policy that raises", "orgs[1] = demand()", "grant select on people to ROLE_login", "unknown", "unknown"},
		{"no grant", ownRows, "", "unknown", "unknown"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d, role := secured(t, c.policy)
			d.Exec(t, strings.ReplaceAll(login+c.change, "ROLE", role))
			b := mustOpen(t, category(d.As(role+"_login"), "select * from people", role, byPolicy))
			outcomes := map[[2]bool]string{{true, true}: "exists", {false, true}: "missing", {false, false}: "unknown"}
			for id, want := range map[string]string{"2": c.hidden, "02": c.missing} {
				if exists, known, err := b.Exists(t.Context(), id); err != nil || outcomes[[2]bool{exists, known}] != want {
					t.Errorf("%s gives %t, %t, %v, want %s", id, exists, known, err, want)
				}
			}
		})
	}
}
