package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// ticketsConfig lets an agent see the tickets of their accounts that they own or watch, and an admin all of those accounts'.
const ticketsConfig = trustIssuer + withAdmin + `rate_limit: 0
audit: true
caller:
  user: string(claims.sub)
  orgs: claims.accounts
  staff: claims.staff
  admin: lookup.exists(m, m.role == "admin")
  lookup: {http: {url: "${ROLES}/{sub}", token: none, timeout: 30s}, ttl: 0s}
categories:
  - name: tickets
    description: Support tickets
    allow: "true"
    scope:
      all:
        - {field: account, to: caller.orgs}
        - any:
            - {field: owner, to: "[caller.user]"}
            - {field: watchers, to: "[caller.user]"}
          unless: caller.admin
      unless: caller.staff
    fields:
      id: id
      title: subject
      search: [subject, contact]
      text: [body, notes]
      rank: at
      metadata: [status]
      filters: [account, urgent, {field: status, values: [open, pending, resolved]}]
    url: https://desk.example/{id}
    file: tickets.jsonl
  - {name: contacts, allow: "true", scope: {field: account, to: caller.orgs}, fields: {id: id, title: name, filters: [account]}, file: contacts.csv}
  - {name: macros, allow: caller.staff, scope: none, fields: {id: id, title: name, text: [body]}, file: macros.csv}
`

var longLog = strings.Repeat("The printer said no. ", 2000)

// ticketDesk is a help desk whose lookup can be taken down.
type ticketDesk struct {
	*project
	down                atomic.Bool
	agent, admin, staff string
}

var (
	agentClaims = claims{"sub": "ann", "accounts": []int{1, 2}}
	staffClaims = claims{"sub": "sue", "staff": true}
)

func newTicketDesk(t *testing.T) *ticketDesk {
	t.Helper()
	desk := &ticketDesk{project: newProject(t)}
	roles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case desk.down.Load() || r.URL.Path == "/unlucky":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/ada":
			fmt.Fprint(w, `[{"role": "admin"}]`)
		default:
			fmt.Fprint(w, `[{"role": "agent"}]`)
		}
	}))
	t.Cleanup(roles.Close)
	desk.setenv("ROLES", roles.URL)
	desk.write("dowser.yaml", ticketsConfig)
	desk.write("contacts.csv", "id,name,account\nc1,Refund Desk,1\nc2,Refund Team,2\n")
	desk.write("macros.csv", "id,name,body\nm1,Greeting,Hello there\n")
	desk.write("tickets.jsonl", `
{"id": 1, "subject": "Refund A", "contact": "jane@globex.example", "account": 1, "owner": "ann", "status": "open", "at": 2, "body": "It came by zeppelin."}
{"id": 1, "subject": "Refund A", "account": 1, "owner": "ann", "status": "open", "at": 1, "body": "Where is my parcel?"}
{"id": 1, "subject": "Refund A", "account": 1, "owner": "bob", "status": "open", "at": 3, "body": "A private remark."}
{"id": 2, "subject": "Refund B", "account": 2, "watchers": ["bob", "ann"], "status": "resolved", "urgent": true, "at": 5}
{"id": 3, "subject": "Refund C", "account": 1, "owner": "bob", "status": "pending", "urgent": false, "at": 7}
{"id": 4, "subject": "Refund D", "account": 3, "owner": "ann", "status": "open", "at": 9}
{"id": "a/b", "subject": "Log", "account": 1, "owner": "ann", "status": "open", "body": "`+longLog+`", "notes": "The end."}
`)
	desk.agent, desk.admin, desk.staff = desk.token(agentClaims), desk.token(claims{"sub": "ada", "accounts": 1}), desk.token(staffClaims)
	return desk
}

func TestScopeTrees(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	s := desk.serve()
	found := func(token string) string {
		got := s.search(token, "refund", "tickets")
		return fmt.Sprint(ids(got.Results), got.Failed)
	}
	stranger := desk.token(claims{"sub": "ann"})
	same(t, found(desk.agent), "[tickets/2 tickets/1] []")
	same(t, found(desk.admin), "[tickets/3 tickets/1] []")
	same(t, found(desk.staff), "[tickets/4 tickets/3 tickets/2 tickets/1] []")
	same(t, found(stranger), "[] []")
	same(t, s.search(desk.agent, "private remark", "").Results, nil)

	// The lookup could widen what the agent sees, but can change nothing for staff or for someone with no account.
	desk.down.Store(true)
	same(t, found(desk.agent), "[] [tickets]")
	same(t, found(desk.staff), "[tickets/4 tickets/3 tickets/2 tickets/1] []")
	same(t, found(stranger), "[] []")
}

func TestExplainShowsEachLeaf(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	contains(t, desk.output("explain", "--token", desk.agent),
		"tickets: allowed where account is in [1, 2] and (owner is in [ann] or watchers is in [ann])",
		"scope.all[1].unless: caller.admin  (dowser.yaml:21)\n    = false",
		"scope.all[1].any[1].field: watchers\n  scope.all[1].any[1].to: [caller.user]  (dowser.yaml:20)\n    = [\"ann\"]")

	type node struct {
		Field    string
		Exempt   bool
		To       struct{ Value []string }
		All, Any []node
	}
	scope := decode[struct{ Categories []struct{ Scope node } }](t, desk.output("explain", "--json", "--token", desk.admin)).Categories[0].Scope
	same(t, fmt.Sprint(scope.All), "[{account false {[1]} [] []} { true {[]} [] [{owner false {[ada]} [] []} {watchers false {[ada]} [] []}]}]")
}

func TestExplainARecord(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	explain := func(token, record string) string { return desk.output("explain", "--token", token, "--record", record) }
	contains(t, explain(desk.agent, "tickets/1"), `tickets/1: visible, because the scope holds for 2 of its 3 rows
  row 1, Refund A: hidden
    scope.all[1].any[0] does not hold: owner has bob
    scope.all[1].any[1] does not hold: watchers is empty
  row 2, Refund A: visible
    scope.all[0] holds: account has 1
    scope.all[1].any[0] holds: owner has ann
`)
	contains(t, explain(desk.agent, "tickets/4"), "tickets/4: hidden", "hidden\n    scope.all[0] does not hold: account has 3\n")
	contains(t, explain(desk.admin, "tickets/a/b"), "tickets/a/b: visible", "scope.all[1].unless exempts the caller")
	contains(t, explain(desk.admin, "contacts/c2"), "contacts/c2: hidden", "scope does not hold: account has 2")
	contains(t, explain(desk.agent, "macros/m1"), "macros/m1: hidden, because allow is not true")
	contains(t, explain(desk.staff, "macros/m1"), "macros/m1: visible")
	contains(t, explain(desk.token(claims{"sub": "unlucky", "accounts": 1}), "tickets/1"), "tickets/1: unknown, because the lookup failed")

	same(t, decode[struct{ Record any }](t, desk.output("explain", "--json", "--token", desk.agent, "--record", "tickets/4")).Record, decode[any](t, `{
		"type": "tickets", "id": "4", "visible": false, "reason": "the scope holds for 0 of its 1 row",
		"rows": [{"title": "Refund D", "visible": false, "decided_by": [{"name": "scope.all[0]", "field": "account", "values": ["3"], "holds": false}]}]}`))

	for record, code := range map[string]int{"tickets/99": 1, "invoices/1": 1, "tickets": 2} {
		same(t, desk.run("explain", "--token", desk.agent, "--record", record).code, code)
	}
}

func TestNeverProvesThatARecordCannotBeRead(t *testing.T) {
	t.Parallel()
	desk := newTicketDesk(t)
	const ann = "claims: {sub: ann, accounts: [1, 2]}, "
	cases := [][2]string{
		{ann + "search: refund, never: [tickets/3, tickets/4, macros/m1]", "ok "},
		{ann + "search: refund, filter: {status: resolved, account: [1, 2]}, finds: tickets/2", "ok "},
		{ann + "search: refund, filter: {status: resolved}, finds: tickets/1", "FAILED .*did not find tickets/1"},
		{ann + "search: refund, filter: {status: closed}, finds: tickets/1", "not checked .*Allowed: open, pending, resolved"},
		{ann + "search: nothing matches, never: tickets/2", "FAILED .*can read tickets/2"},
		{ann + "search: nothing matches, never: contacts/c1", "FAILED .*can read contacts/c1"},
		{ann + "search: refund, never: tickets/99", "not checked .*there is no record tickets/99"},
		{"claims: {sub: unlucky, accounts: [1]}, search: refund, never: tickets/4", "not checked .*lookup failed"},
	}
	var expect strings.Builder
	for _, c := range cases {
		expect.WriteString("- {" + c[0] + "}\n")
	}
	desk.write("dowser.yaml", ticketsConfig+"expect:\n"+expect.String())
	lines := strings.Split(strings.TrimSpace(desk.run("check").stdout), "\n")
	for i, line := range lines[len(lines)-len(cases):] {
		if !regexp.MustCompile("^" + cases[i][1]).MatchString(line) {
			t.Errorf("%s\ngave %s", cases[i][0], line)
		}
	}
}
