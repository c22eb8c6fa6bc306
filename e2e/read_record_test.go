package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

type fullRecord struct {
	Text        map[string]string
	Part, Parts int
}

func TestReadRecord(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	desk.eachWay(t, func(t *testing.T, _ *server, call toolCaller) {
		read := func(category string, id any, part int) toolReply {
			return call(t, desk.agent, "read_record", arguments{"type": category, "id": id, "part": part})
		}
		same(t, succeeded[any](t, read("tickets", 1, 1)), decode[any](t, `{
			"id": "1", "metadata": {"status": "open"}, "subtitle": "", "title": "Refund A", "type": "tickets", "url": "https://desk.example/1",
			"text": {"body": "Where is my parcel?\n\nIt came by zeppelin.", "notes": ""}, "part": 1, "parts": 1}`))

		first, second := succeeded[fullRecord](t, read("tickets", "a/b", 1)), succeeded[fullRecord](t, read("tickets", "a/b", 2))
		same(t, []int{first.Part, second.Part, second.Parts}, []int{1, 2, 2})
		same(t, first.Text["body"]+second.Text["body"], longLog)
		same(t, []string{first.Text["notes"], second.Text["notes"]}, []string{"", "The end."})
		same(t, failedWith(t, read("tickets", "a/b", 3), "validation_failed").Error.Pointer, "/part")
		same(t, failedWith(t, read("tickets", "", 1), "validation_failed").Error.Pointer, "/id")

		notFound := func(category, id string, part int) string {
			r := read(category, id, part)
			return strings.ReplaceAll(r.body, failedWith(t, r, "not_found").RequestID, "")
		}
		missing := notFound("tickets", "99", 1)
		for _, closed := range [][2]string{{"tickets", "3"}, {"tickets", "01"}, {"macros", "m1"}, {"contacts", "c1"}, {"invoices", "1"}} {
			same(t, notFound(closed[0], closed[1], 1), missing)
			same(t, notFound(closed[0], closed[1], 9), missing)
		}
	})
}

func TestReadRecordIsGuardedAndCounted(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	must(t, os.Remove(desk.path("macros.csv")))
	desk.write("dowser.yaml", strings.Replace(ticketsConfig, audience, "["+audience+", 'https://desk.example/mcp']", 1))
	s := desk.serve()
	const ticket, macro = "/api/records/read?type=tickets&id=1", "/api/records/read?type=macros&id=m1"

	same(t, s.get(ticket, desk.agent).status, http.StatusOK)
	refusedWith(t, s.get(ticket, ""), http.StatusUnauthorized, "unauthenticated")
	docsOnly := desk.token(claims{"sub": "sue", "staff": true, "aud": "https://desk.example/mcp/docs"})
	refusedWith(t, s.get(ticket, docsOnly), http.StatusUnauthorized, "invalid_token")

	refusedWith(t, s.get(macro, desk.staff), http.StatusServiceUnavailable, "source_unavailable")
	refusedWith(t, s.get(macro, desk.agent), http.StatusNotFound, "not_found")
	desk.down.Store(true)
	refusedWith(t, s.get(ticket, desk.agent), http.StatusServiceUnavailable, "source_unavailable")

	contains(t, s.adminPage("/metrics"), `dowser_calls_total{tool="read_record"} 4`, `dowser_category_failures_total{category="macros"} 1`)
	log := s.stop().stderr
	var seen []string
	for _, line := range auditLines(t, log) {
		seen = append(seen, line.Subject+":"+strings.Join(line.IDs, ","))
	}
	same(t, seen, []string{"ann:tickets/1", "sue:", "ann:", "ann:"})
	contains(t, log, `"tool":"read_record"`)
}

func TestAnHTTPSourceGivesSnippetsButIsNotRead(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"id": 1, "name": "Sam", "bio": "Flies a zeppelin."}]`)
	}))
	defer remote.Close()
	p.write("dowser.yaml", trustIssuer+`categories:
  - {name: users, allow: true, scope: none, fields: {id: id, title: name, text: bio}, http: {url: "`+remote.URL+`/?q={q}", token: none, timeout: 30s}}`)
	s, token := p.serve(), p.token(staffClaims)
	same(t, s.search(token, "zeppelin", "").Results[0].Snippet, "Flies a zeppelin.")
	refusedWith(t, s.get("/api/records/read?type=users&id=1", token), http.StatusNotFound, "not_found")
	lacks(t, postRPC(t, s.url+"/mcp", token, "", "tools/list", arguments{}).body, "read_record", "close_matches")
	contains(t, p.run("explain", "--token", token, "--record", "users/1").stderr, "not asked for a record by its id")
}

func TestARecordUnderRowLevelSecurity(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	p, role := newLiveProject(t, d, "30s")
	p.write("dowser.yaml", strings.Replace(p.read("dowser.yaml"), "title: id}", "title: id, text: id}", 1)+`expect:
  - {claims: {sub: a}, search: own, never: invoices/inv-a}
  - {claims: {sub: a}, search: hidden, never: invoices/inv-b}
  - {claims: {sub: a}, search: missing, never: invoices/inv-z}
`)
	explain := func(id string) outcome {
		return p.run("explain", "--claims", `{"sub": "a"}`, "--record", "invoices/"+id)
	}
	s, token := p.serve(), p.token(claims{"sub": "a"})
	same(t, decodeOK[fullRecord](t, s.get("/api/records/read?type=invoices&id=inv-a", token)).Text["id"], "inv-a")
	for _, id := range []string{"inv-b", "inv-z", "%00", "%ff"} {
		refusedWith(t, s.get("/api/records/read?type=invoices&id="+id, token), http.StatusNotFound, "not_found")
	}

	// The connection's own user sees every row, and so knows which records exist.
	contains(t, p.run("check").stdout, `"own": the caller can read invoices/inv-a`, `ok           dowser.yaml:15: search "hidden"`+"\n", `"missing": there is no record`)
	contains(t, explain("inv-a").stdout, "invoices/inv-a: visible")
	contains(t, explain("inv-b").stdout, "invoices/inv-b: hidden, because the source keeps it from this caller")
	same(t, explain("inv-z").code, 1)

	// This one does not.
	d.Exec(t, "alter role "+role+" login")
	p.setenv("DATABASE_URL", d.As(role))
	contains(t, p.run("check").stdout, `"own": the caller can read invoices/inv-a`, `ok           dowser.yaml:15: search "hidden": but the source cannot say whether`)
	contains(t, explain("inv-b").stderr, "cannot say whether it exists")
}
