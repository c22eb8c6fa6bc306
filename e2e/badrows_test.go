package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

const usersHeader = "id,name,email,phone,plan,org_ids\n"

func TestACutOffFileShowsNoRowToAnotherTenant(t *testing.T) {
	t.Parallel()
	const whole = usersHeader + "1,Secret,,,,12\n2,Secret,,,,1234\n3,Secret,,,,5\n"
	p, _ := fileProject(t, map[string]string{"users.csv": whole})
	twelve := p.token(claims{"sub": "u1", "orgs": []string{"12"}})
	s := p.serve()

	cut, _, _ := strings.Cut(whole, "34")
	p.write("users.csv", cut)
	s.await(`users\.csv:3: the file may be cut off`)
	same(t, ids(s.search(twelve, "secret", "").Results), []string{"users.csv/1"})

	// A longer export loads without its last row, and does not make the next cut look whole.
	for _, id := range []string{"4", "5"} {
		p.write("users.csv", strings.Replace(whole, "1,Secret", id+",Secret", 1)+"9,Secret,,,,12")
		awaitRecords(s, twelve, "secret", "users.csv/"+id)
	}
	contains(t, s.log(), "users.csv:5: the row may be cut off")
}

func TestABadRowDoesNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	const (
		object = `{"id": %d, "name": %q, "email": "", "phone": "", "plan": "", "org_ids": %q}`
		before = "007"
		after  = "B"
	)
	long := strings.Repeat("x", 17_000)
	row := func(id int, name, org string) string { return fmt.Sprintf(object, id, name, org) }
	for name, export := range map[string]func(org, bad string) string{
		"users.csv": func(org, bad string) string { return usersHeader + "1,Sam,,,," + org + "\n2," + bad + ",,,,C\n" },
		"users.json": func(org, bad string) string {
			return "[\n" + row(1, "Sam", org) + ",\n" + row(2, bad, "C") + "]"
		},
		"users.jsonl": func(org, bad string) string { return "\n" + row(1, "Sam", org) + "\n" + row(2, bad, "C") + "\n" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, member := fileProject(t, map[string]string{name: export(before, "Pia")})
			s := p.serve()
			awaitRecords(s, member, "sam", name+"/1")

			p.write(name, export(after, long))
			awaitRecords(s, p.token(claims{"sub": "u2", "orgs": []string{after}}), "sam", name+"/1")
			same(t, ids(s.search(member, "sam", "").Results), nil)
			contains(t, p.run("check").stdout, name+":3", "over the limit")
		})
	}
}

func TestIDsSavedByADataFrame(t *testing.T) {
	t.Parallel()
	p, _ := fileProject(t, map[string]string{
		"users.csv":   usersHeader + "1,Sam,,,,7.0\n2,Sam,,,,\n3,Sam,,,,\"[7.0, 8.0]\"\n",
		"users.jsonl": `{"id": 4.0, "name": "Sam", "email": "", "phone": "", "plan": "", "org_ids": 7.0}` + "\n",
	})
	s := p.serve()
	found := func(org, category string) []string {
		return ids(s.search(p.token(claims{"sub": "u1", "orgs": []string{org}}), "sam", category).Results)
	}
	same(t, found("7", "users.jsonl"), []string{"users.jsonl/4"})
	same(t, found("7", "users.csv"), []string{"users.csv/3"})
	same(t, found("7.0", "users.csv"), []string{"users.csv/1"})
	contains(t, s.log(), "holds ids such as 7.0")
	contains(t, p.run("check").stdout, "holds ids such as 7.0 (line 2")
}

func TestColumnsThatDifferOnlyByCase(t *testing.T) {
	t.Parallel()
	const object = `{"id": 1, "name": "Ilka", "dateTime": "first", "datetime": "second"}`
	for name, source := range map[string]func(*testing.T, *project) string{
		"CSV": func(_ *testing.T, p *project) string {
			p.write("u.csv", "id,name,dateTime,datetime\n1,Ilka,first,second\n")
			return "file: u.csv"
		},
		"JSON": func(_ *testing.T, p *project) string {
			p.write("u.json", "["+object+"]")
			return "file: u.json"
		},
		"PostgreSQL": func(t *testing.T, p *project) string {
			p.setenv("DATABASE_URL", dbtest.Postgres(t).URL)
			return `sql: {url: "${DATABASE_URL}", query: "select 1 as id, 'Ilka' as name, 'first' as \"dateTime\", 'second' as datetime"}`
		},
		"SQLite": func(t *testing.T, p *project) string {
			db := dbtest.SQLite(t)
			db.Exec(t, "create table users (id, name); insert into users values (1, 'Ilka')")
			p.setenv("DATABASE_URL", db.URL)
			return `sql: {url: "${DATABASE_URL}", query: "select id, name, 'first' as dateTime, 'second' as datetime from users"}`
		},
		"HTTP": func(t *testing.T, _ *project) string {
			endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "["+object+"]") }))
			t.Cleanup(endpoint.Close)
			return "http: {url: '" + endpoint.URL + "/?q={q}', token: none, timeout: 30s}"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.write("dowser.yaml", trustIssuer+`categories:
  - {name: users, allow: "true", scope: none, fields: {id: id, title: name, metadata: [dateTime, datetime]}, `+source(t, p)+"}")
			contains(t, p.output("search", "ilka", "--json", "--claims", `{"sub": "u1"}`), `"first"`, `"second"`)
		})
	}
}

func TestACellThatSpellsAnObjectIsFoundByItsText(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("events.csv", "id,name,note\n1,Import,\"{\"\"timeout\"\": \"\"gateway\"\"}\"\n")
	p.write("dowser.yaml", trustIssuer+`categories:
  - {name: events, allow: "true", scope: none, fields: {id: id, title: name, search: [note]}, file: events.csv}`)
	s := p.serve()
	for _, query := range []string{"timeout", "gateway", `{"timeout": "gateway"}`} {
		same(t, ids(s.search(p.token(claims{"sub": "u1"}), query, "").Results), []string{"events/1"})
	}
}
