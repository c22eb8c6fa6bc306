package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// newLookupProject has people whom only their organization's admins may find, and plans that anyone may.
func newLookupProject(t *testing.T, lookup string) *project {
	t.Helper()
	p := newProject(t)
	p.write("users.csv", "id,name,org\na,Sam,A\nb,Sam,B\n")
	p.write("plans.csv", "id,name\n1,Sampler\n")
	p.write("docs/plans.md", "# Plans\n\nEach plan is billed monthly.\n")
	p.write("dowser.yaml", trustIssuer+withAdmin+`rate_limit: 0
product: Acme
docs: {sources: [{path: docs}]}
caller:
  store_name: lookup[0].org_id
  lookup: `+lookup+`
categories:
  - name: users
    allow: "true"
    scope: {field: org, to: 'lookup.filter(m, m.role == "admin").map(m, m.org_id)'}
    fields: {id: id, title: name}
    file: users.csv
  - {name: plans, allow: "true", scope: none, fields: {id: id, title: name}, file: plans.csv}
`)
	return p
}

func closedByTheLookup(t *testing.T, s *server, token string) {
	t.Helper()
	got := s.search(token, "sam", "")
	same(t, [][]string{ids(got.Results), got.Searched, got.Failed}, [][]string{{"plans/1"}, {"plans"}, {"users"}})
	same(t, s.searchDocs(token, "billed").Store.Name, "Acme")
}

func init() { afterAll(dbtest.Shutdown) }

func TestMembershipsFromADatabase(t *testing.T) {
	t.Parallel()
	const ttl = 300 * time.Millisecond
	db := dbtest.Postgres(t)
	db.Exec(t, `create table memberships (subject text, org_id text, role text);
		insert into memberships values ('u1', 'A', 'admin'), ('u1', 'B', 'member'), ('u2', 'B', 'admin')`)
	proxy := db.Proxy(t)
	p := newLookupProject(t, `{sql: {url: "${DATABASE_URL}", query: "select org_id, role from memberships where subject = $1"}, ttl: `+ttl.String()+`}`)
	p.setenv("DATABASE_URL", proxy.URL)
	s, token := p.serve(), p.token(claims{"sub": "u1"})
	answers := func() bool { return len(s.searchREST(token, "sam", "").Failed) == 0 }

	eventually(t, "the lookup answers", answers)
	same(t, ids(s.search(token, "sam", "users").Results), []string{"users/a"})
	contains(t, p.output("explain", "--token", token), `"role":"member"`, "users: allowed within A,")
	p.output("check")

	proxy.Break(dbtest.Die, 0)
	time.Sleep(ttl) // The promise is this bound, so polling would prove less.
	closedByTheLookup(t, s, token)
	proxy.Break(dbtest.Healthy, 0)
	eventually(t, "the lookup answers again", answers)

	db.Exec(t, `delete from memberships where org_id = 'A'`)
	time.Sleep(ttl)
	same(t, s.search(token, "sam", "users"), answer{Searched: []string{"users"}})

	db.Exec(t, `alter table memberships drop column role`)
	checked := p.run("check")
	same(t, checked.code, 1)
	contains(t, checked.stdout+checked.stderr, `column "role" does not exist`)
}

func TestMembershipsFromAnAPI(t *testing.T) {
	t.Parallel()
	api := startUpstream(t, func(r *http.Request) any {
		if r.URL.EscapedPath() != "/members/auth0%7Cu1" || r.Header.Get("X-Key") != "service-key-value" {
			return claims{"data": []claims{}}
		}
		return claims{"data": []claims{{"org_id": "A", "role": "admin"}, {"org_id": "B", "role": "member"}}}
	})
	p := newLookupProject(t, `{http: {url: "${API}/members/{1}", rows: /data, token: none, headers: {X-Key: service-key-value}, timeout: 500ms}, ttl: 0s}`)
	p.setenv("API", api.url)
	s, token := p.serve(), p.token(claims{"sub": "auth0|u1"})

	api.throughEachFault(t, func() { closedByTheLookup(t, s, token) }, func() bool {
		found := ids(s.searchREST(token, "sam", "users").Results)
		return len(found) == 1 && found[0] == "users/a"
	})
	eventually(t, "the lookup names the store", func() bool { return s.searchDocs(token, "billed").Store.Name == "A" })
	lacks(t, s.stop().stderr, "service-key-value", token)
}

func TestALookupBySubjectAnswersEachSubject(t *testing.T) {
	t.Parallel()
	api := startUpstream(t, func(r *http.Request) any {
		return []claims{{"org_id": map[string]string{"/members/u1": "A", "/members/u2": "B"}[r.URL.Path], "role": "admin"}}
	})
	p := newLookupProject(t, `{http: {url: "`+api.url+`/members/{sub}", token: none, timeout: 30s}, args: []}`)
	s := p.serve()
	same(t, ids(s.search(p.token(claims{"sub": "u1"}), "sam", "users").Results), []string{"users/a"})
	same(t, ids(s.search(p.token(claims{"sub": "u2"}), "sam", "users").Results), []string{"users/b"})
}

func TestASubjectThatOnlyReadsAsAnothersNumberFindsNothing(t *testing.T) {
	t.Parallel()
	db := dbtest.Postgres(t)
	db.Exec(t, `create table memberships (uid int, org_id text, role text); insert into memberships values (7, 'A', 'admin')`)
	p := newLookupProject(t, `{sql: {url: "`+db.URL+`", query: "select org_id, role from memberships where uid = coalesce($1, 0)"}}`)
	s := p.serve()
	same(t, ids(s.search(p.token(claims{"sub": "7"}), "sam", "users").Results), []string{"users/a"})
	for _, subject := range []string{"007", "+7", " 7"} {
		same(t, s.search(p.token(claims{"sub": subject}), "sam", "users"), answer{Searched: []string{"users"}})
	}
}

// failsWhileRenamed serves a project whose lookup loses the column org_id, and then gets it back.
func failsWhileRenamed(t *testing.T, p *project, rename func(from, to string), meanwhile func()) {
	t.Helper()
	const named = `a rule reads the column "org_id", which the lookup's rows lack`
	s, token := p.serve(), p.token(claims{"sub": "u1"})
	source := "lookup:" + p.issuer.URL
	same(t, ids(s.search(token, "sam", "users").Results), []string{"users/a"})

	rename("org_id", "org")
	closedByTheLookup(t, s, token)
	same(t, s.isFailing(source), true)
	contains(t, s.statusOf(source).text, named)
	meanwhile()

	rename("org", "org_id")
	eventually(t, "the lookup is well again", func() bool {
		return len(s.searchREST(token, "sam", "users").Results) == 1 && s.isWell(source)
	})
	log := s.stop().stderr
	contains(t, log, "source failed", "org_id")
	same(t, strings.Count(log, "source recovered"), 1)
}

func TestARenamedColumnFailsASQLLookup(t *testing.T) {
	t.Parallel()
	db := dbtest.Postgres(t)
	db.Exec(t, `create table memberships (subject text, org_id text, role text); insert into memberships values ('u1', 'A', 'admin')`)
	p := newLookupProject(t, `{sql: {url: "`+db.URL+`", query: "select * from memberships where subject = $1"}, ttl: 0s}`)
	rename := func(from, to string) { db.Exec(t, "alter table memberships rename "+from+" to "+to) }
	failsWhileRenamed(t, p, rename, func() {
		checked := p.run("check")
		same(t, checked.code, 1)
		contains(t, checked.stdout, `FAILED       lookup`, `the column "org_id"`, "the query gives subject, org, role")
	})
}

func TestARenamedMemberFailsAnHTTPLookup(t *testing.T) {
	t.Parallel()
	var member atomic.Value
	member.Store("org_id")
	api := startUpstream(t, func(*http.Request) any { return []claims{{member.Load().(string): "A", "role": "admin"}} })
	p := newLookupProject(t, `{http: {url: "`+api.url+`/members/{1}", token: none, timeout: 30s}, ttl: 0s}`)
	failsWhileRenamed(t, p, func(_, to string) { member.Store(to) }, func() {})
}

func TestALookupWarnsOfATableThatItsRoleCannotSee(t *testing.T) {
	t.Parallel()
	db := dbtest.Postgres(t)
	db.Exec(t, `create table memberships (subject text, org_id text, role text); insert into memberships values ('u1', 'A', 'admin');
		alter table memberships enable row level security; create role lookup_reader login; grant select on memberships to lookup_reader`)
	p := newLookupProject(t, `{sql: {url: "`+db.As("lookup_reader")+`", query: "select * from memberships where subject = $1"}}`)
	const warning = `row-level security applies to the role "lookup_reader", which sees no row of the table memberships`
	contains(t, p.output("check"), "warning      lookup: "+warning)
	contains(t, p.serve().statusOf("lookup:"+p.issuer.URL).text, warning)

	db.Exec(t, `create policy everything on memberships using (true)`)
	contains(t, p.output("check"), "ok           lookup")
}
