package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

func sqlLookup(query string) string {
	return fmt.Sprintf(`{sql: {url: "${DATABASE_URL}", query: %q}}`, query)
}

func TestALookupFindsOnlyTheCallersOwnRows(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec(t, `create table m (user_id int, email varchar(40), org_id text, role text);
			insert into m values (7, 'sam@a.example', 'A', 'admin'), (0, 'kim@b.example', 'B', 'admin')`)
		placeholder := map[string]string{"postgres": "$1", "mariadb": "?", "sqlite": "?"}[d.Kind]
		for column, sam := range map[string]string{"user_id": "7", "email": "sam@a.example"} {
			p := newLookupProject(t, sqlLookup("select org_id, role from m where "+column+" = "+placeholder))
			p.setenv("DATABASE_URL", d.URL)
			s := p.serve()
			awaitRecords(s, p.token(claims{"sub": sam}), "sam", "users/a", "plans/1")
			for _, stranger := range []string{"007", "+7", "7.0", "7f3a9c1e-0000-4000-8000-000000000000", "auth0|abc", "sám@a.example", "SAM@a.example"} {
				same(t, s.search(p.token(claims{"sub": stranger}), "sam", "users"), answer{Searched: []string{"users"}})
			}
		}

		p := newLookupProject(t, sqlLookup("select org_id, role from m where email like "+placeholder))
		p.setenv("DATABASE_URL", d.URL)
		checked := p.run("check")
		same(t, checked.code, 1)
		contains(t, checked.stdout+checked.stderr, "another person's rows", "user_id = "+placeholder)
	})
}

// newLiveProject has a category of tenants' invoices, which row-level security alone keeps apart.
// The claim `slow` makes a search take as many seconds.
func newLiveProject(t *testing.T, d *dbtest.Database, timeout string) (p *project, role string) {
	t.Helper()
	must(t, d.DB.QueryRow("select 'reader_' || current_database()").Scan(&role))
	d.Exec(t, `create role `+role+`; alter default privileges grant select on tables to `+role+`;
		create function claim(text) returns text stable language sql as $$ select current_setting('request.jwt.claims')::json ->> $1 $$;
		create table invoices (id text, org text); insert into invoices values ('inv-a', 'a'), ('inv-b', 'b');
		alter table invoices enable row level security; create policy own on invoices using (org = claim('sub'));
		create view own_invoices as select * from invoices where org = claim('sub')`)
	p = newProject(t)
	p.setenv("DATABASE_URL", d.URL)
	p.write("dowser.yaml", trustIssuer+fmt.Sprintf(`rate_limit: 0
categories:
  - name: invoices
    allow: "true"
    scope: source
    fields: {id: id, title: id}
    live_sql:
      url: "${DATABASE_URL}"
      query: select id from invoices, pg_sleep(claim('slow')::int) union all select id from own_invoices
      role: %s
      timeout: %s
`, role, timeout))
	return p, role
}

func TestNoAnswerLeaksOnceRowLevelSecurityIsGone(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"a swapped table": `create table copy (like invoices including all); insert into copy table invoices;
			alter table invoices rename to old; alter table copy rename to invoices`,
		"disabled security": "alter table invoices disable row level security",
		"a replaced view":   "create or replace view own_invoices as select * from invoices",
		"an exempt role":    "alter role ROLE bypassrls",
		"a new owner":       "alter table invoices owner to ROLE",
		"an open policy":    "alter policy own on invoices using (true)",
		"a second policy":   "create policy everyone on invoices using (true)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := dbtest.Postgres(t)
			p, role := newLiveProject(t, d, "1m")
			s, token := p.serve(), p.token(claims{"sub": "a", "slow": 0})
			awaitRecords(s, token, "inv", "invoices/inv-a")
			d.Exec(t, strings.ReplaceAll(change, "ROLE", role))
			same(t, s.search(token, "inv", ""), answer{Failed: []string{"invoices"}})
			s.await("row-level security")
		})
	}
}

// searchInBackground sends searches whose answers do not matter, and which end with the server.
func searchInBackground(s *server, tokens ...string) {
	var sending sync.WaitGroup
	for _, token := range tokens {
		sending.Go(func() {
			req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+"/api/search?q=inv", nil)
			req.Header.Set("Authorization", "Bearer "+token)
			if response, err := http.DefaultClient.Do(req); err == nil {
				_ = response.Body.Close()
			}
		})
	}
	s.t.Cleanup(sending.Wait)
}

func TestOneSubjectCannotHoldEveryConnection(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	p, _ := newLiveProject(t, d, "10m")
	s, quiet := p.serve(), p.token(claims{"sub": "a", "slow": 0})
	awaitRecords(s, quiet, "inv", "invoices/inv-a")
	for range 20 {
		searchInBackground(s, p.token(claims{"sub": "b", "slow": 600}))
	}
	d.AwaitSleepers(t, 1)
	for range 20 {
		same(t, ids(s.searchREST(quiet, "inv", "").Results), []string{"invoices/inv-a"})
	}
	d.AwaitSleepers(t, 1)

	must(t, s.cmd.Process.Kill())
	d.AwaitSleepers(t, 0)
}

func TestSlowLookupsDoNotPileUpOnMariaDB(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"stopped", "killed"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			d := dbtest.MariaDB(t)
			d.Exec(t, "create table m (subject text, org_id text, role text); insert into m values ('u1', 'A', 'admin')")
			// Unlike sleep, benchmark does not notice that its client has gone.
			p := newLookupProject(t, sqlLookup("select org_id, role, benchmark(1e12, md5('sleep')) from m where subject = ?"))
			p.setenv("DATABASE_URL", d.URL)
			s, token := p.serve(), p.token(claims{"sub": "u1"})
			same(t, s.searchREST(token, "sam", "users").Failed, []string{"users"})
			d.AwaitSleepers(t, 0)

			searchInBackground(s, token)
			d.AwaitSleepers(t, 1)
			if ending == "killed" {
				must(t, s.cmd.Process.Kill())
			} else {
				s.stop()
			}
			d.AwaitSleepers(t, 0)
		})
	}
}

func TestAFullReadOfMariaDBEndsWithDowser(t *testing.T) {
	t.Parallel()
	d := dbtest.MariaDB(t)
	d.Exec(t, "create table people as select 1 as id, 'Sam' as name")
	p := newProject(t)
	p.setenv("DATABASE_URL", d.URL)
	p.write("dowser.yaml", trustIssuer+`categories:
  - {name: people, allow: "true", scope: none, fields: {id: id, title: name},
     sql: {url: "${DATABASE_URL}", query: "select * from people where benchmark(1e12, md5(concat(name, 'sleep'))) = 0"}}`)
	s := p.startServing()
	eventually(t, "the read is under way", func() bool {
		var reads int
		must(t, d.DB.QueryRow(`select count(*) from information_schema.processlist where db = database() and command = 'Query' and time > 0`).Scan(&reads))
		return reads == 1
	})
	s.stop()
	d.AwaitSleepers(t, 0)
}

func TestCategoriesShareOnePool(t *testing.T) {
	t.Parallel()
	d, p := dbtest.Postgres(t), newProject(t)
	d.Exec(t, "create table people as select 1 as id, 'Sam' as name, 1 as version")
	config := trustIssuer + "categories:\n"
	for i := range 30 {
		config += fmt.Sprintf(`  - {name: c%d, allow: "true", scope: none, fields: {id: id, title: name},
     sql: {url: "${DATABASE_URL}", query: "select * from people", updated_at: version}}`+"\n", i)
	}
	p.write("dowser.yaml", config)
	p.setenv("DATABASE_URL", d.URL)
	s, token := p.serve(), p.token(claims{"sub": "u1"})
	eventually(t, "every category answers", func() bool { return len(s.searchREST(token, "sam", "").Searched) == 30 })

	var connections int
	must(t, d.DB.QueryRow("select count(*) from pg_stat_activity where datname = current_database() and application_name = 'dowser'").Scan(&connections))
	if connections == 0 || connections > 10 {
		t.Errorf("Dowser has %d connections", connections)
	}
}

func TestABadLiveRowCostsOnlyThatRow(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	p, _ := newLiveProject(t, d, "1m")
	d.Exec(t, "insert into invoices select 'inv-a' || repeat('x', 20000 + n), 'a' from generate_series(1, 5) n")
	d.Exec(t, "insert into invoices select 'an inv ' || n, 'a' from generate_series(1, 9) n")
	s, token := p.serve(), p.token(claims{"sub": "a", "slow": 0})
	eventually(t, "ten good rows are found", func() bool { return len(s.searchREST(token, "inv", "").Results) == 10 })
	s.await(`the row with the id \W+inv-ax`)
}
