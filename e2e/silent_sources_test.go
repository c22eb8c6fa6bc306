package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// scopedProject has one category, users, whose rows belong to the organization in the column org.
func scopedProject(t *testing.T, source string) *project {
	t.Helper()
	p := newProject(t)
	p.write("dowser.yaml", trustIssuer+withAdmin+`rate_limit: 0
caller: {orgs: claims.orgs}
categories:
  - {name: users, allow: "true", scope: {field: org, to: caller.orgs}, fields: {id: id, title: name}, `+source+"}")
	return p
}

func TestAnAPIThatRenamesAMemberIsFailing(t *testing.T) {
	t.Parallel()
	for column, renamed := range map[string]string{
		"org":  `{"id": 1, "name": "Sam", "org_id": "a"}`,
		"name": `{"id": 1, "full_name": "Sam", "org": "a"}`,
	} {
		t.Run(column, func(t *testing.T) {
			t.Parallel()
			var rows atomic.Value
			rows.Store(`{"id": 1, "name": "Sam", "org": "a"}`)
			api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "[%s]", rows.Load()) }))
			t.Cleanup(api.Close)
			p := scopedProject(t, "http: {url: '"+api.URL+"/?q={q}&orgs={scope}', token: none, timeout: 30s}")
			s, token := p.serve(), p.token(claims{"sub": "u1", "orgs": []string{"a"}})
			same(t, ids(s.searchREST(token, "sam", "").Results), []string{"users/1"})

			// One row may only have left out a null, so it fails its own call and is no outage.
			rows.Store(renamed)
			same(t, s.searchREST(token, "sam", "").Failed, []string{"users"})
			same(t, s.isFailing("users"), false)
			contains(t, p.run("check").stdout, fmt.Sprintf("no row has the column %q", column))

			rows.Store(renamed + "," + renamed)
			same(t, s.searchREST(token, "sam", "").Failed, []string{"users"})
			same(t, s.isFailing("users"), true)
		})
	}
}

func TestAColumnThatIsEmptyInEveryRowIsWarnedOf(t *testing.T) {
	t.Parallel()
	const warning = "is empty in every row"
	p := scopedProject(t, "file: users.csv")
	p.write("users.csv", "id,name,org\n1,Sam,\n2,,a\n")
	lacks(t, p.output("check"), warning)
	p.write("users.csv", "id,name,org\n1,Sam,\n2,Pia,[]\n")
	contains(t, p.output("check"), `"org" `+warning)
	p.write("users.csv", "id,name,org\n1,,a\n")
	contains(t, p.output("check"), `"name" `+warning)

	db := dbtest.SQLite(t)
	db.Exec(t, "create table users (id, name, org); insert into users values (1, 'Sam', null)")
	p = scopedProject(t, `sql: {url: "${DATABASE_URL}", query: "select * from users"}`)
	p.setenv("DATABASE_URL", db.URL)
	contains(t, p.output("check"), `"org" `+warning)
}

func TestOneCallersClaimsDoNotFailALiveQuery(t *testing.T) {
	t.Parallel()
	db := dbtest.Postgres(t)
	db.Exec(t, `create table users (id int, name text, org text, level int); insert into users values (1, 'Sam', 'a', 1);
		create role level_reader; grant select on users to level_reader; alter table users enable row level security`)
	p := scopedProject(t, `live_sql: {url: "${DATABASE_URL}", query: "select * from users", role: level_reader, timeout: 30s}`)
	p.setenv("DATABASE_URL", db.URL)
	contains(t, p.output("check"), "the table users has row-level security but no policy")

	db.Exec(t, `create policy own on users using (level = (current_setting('request.jwt.claims')::json ->> 'level')::int)`)
	lacks(t, p.output("check"), "no policy")
	s := p.serve()
	search := func(level, name string) answer {
		return s.searchREST(p.token(claims{"sub": "u1", "orgs": []string{"a"}, "level": level, "name": name}), "sam", "")
	}
	same(t, ids(search("1", "a\x00b").Results), []string{"users/1"})
	same(t, search("high", "Pia").Failed, []string{"users"})
	same(t, s.isFailing("users"), false)
}
