package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
	"github.com/dowser-search/dowser/internal/testenv/searchtest"
)

// everyBackendConfig takes the category's source. An agent sees the tickets of their accounts that they own or watch.
const everyBackendConfig = trustIssuer + `rate_limit: 0
caller: {user: string(claims.sub), orgs: claims.accounts, admin: claims.admin}
categories:
  - name: tickets
    allow: "true"
    scope:
      all:
        - {field: account_id, to: caller.orgs}
        - any:
            - {field: assignee, to: "[caller.user]"}
            - {field: watchers, to: "[caller.user]"}
          unless: caller.admin
    fields:
      id: id
      title: subject
      search: [subject, contact]
      text: [body]
      rank: touched_at
      filters: [account_id, {field: status, values: [open, resolved]}]
    %s
`

// fillEveryBackend writes the same rows in any of the databases. The oldest refunds have the shortest titles.
func fillEveryBackend(t *testing.T, d *dbtest.Database) {
	t.Helper()
	d.Exec(t, `create table tickets (id int, subject text, contact text, body text, touched_at timestamp null,
			status text, account_id int, assignee text, watchers json);
		insert into tickets values
			(1, 'Wayne Thompson', 'Ada', null, '2026-01-01 09:00:00', 'open', 1, 'me', '[]'),
			(2, 'Li Ng', 'Wayne Enterprises', null, '2026-06-01 09:00:00', 'open', 1, 'you', '["me", "you"]'),
			(3, 'Parcel', 'Bo', 'Dear team, the box for Wayne came CRUSHED.', '2026-09-01 09:00:00', 'resolved', 1, 'me', '[]'),
			(4, 'Wayne elsewhere', 'Cy', 'It is crushed too.', '2026-09-02 09:00:00', 'open', 2, 'me', '[]'),
			(5, 'Wayne of yours', 'Di', 'Crushed again.', null, 'open', 1, 'you', '["1"]')`)
	for n := range 12 {
		d.Exec(t, fmt.Sprintf(`insert into tickets values (%d, 'Refund%s', 'Ed', null, '2026-03-%02d 09:00:00', '%s', 1, 'me', '[]')`,
			10+n, strings.Repeat("!", 1+n), 1+n, []string{"open", "resolved"}[n%2]))
	}
}

func TestEveryBackendGivesTheSameTickets(t *testing.T) {
	t.Parallel()
	const copied = `sql: {url: "${DATABASE_URL}", query: "select * from tickets"}`
	for _, backend := range []struct {
		name     string
		database func(testing.TB) *dbtest.Database
		source   string
	}{
		{"memory from PostgreSQL", dbtest.Postgres, copied},
		{"memory from MariaDB", dbtest.MariaDB, copied},
		{"memory from SQLite", dbtest.SQLite, copied},
		{"OpenSearch", dbtest.Postgres, copied + "\n    engine: opensearch"},
		{"live_sql", dbtest.Postgres, `live_sql: {url: "${DATABASE_URL}", query: "select * from tickets", timeout: 1m}`},
	} {
		t.Run(backend.name, func(t *testing.T) {
			t.Parallel()
			d, p := backend.database(t), newProject(t)
			fillEveryBackend(t, d)
			p.setenv("DATABASE_URL", d.URL)
			p.write("dowser.yaml", fmt.Sprintf(everyBackendConfig, backend.source))
			if strings.Contains(backend.source, "opensearch") {
				node, prefix := searchtest.Shared(t)
				p.write("dowser.yaml", p.read("dowser.yaml")+fmt.Sprintf("opensearch: {url: %q, prefix: %s, replicas: 0, timeout: 30s}\n", node, prefix))
				p.output("sync", "--once")
			}
			s := p.serve()
			agent := p.token(claims{"sub": "me", "accounts": []int{1}})
			admin := p.token(claims{"sub": "boss", "accounts": []int{1, 2}, "admin": true})
			checkBackendSearches(s, agent, admin)
			checkBackendReads(s, agent, admin)
		})
	}
}

func checkBackendSearches(s *server, agent, admin string) {
	s.t.Helper()
	type found struct {
		Results      []struct{ ID, Snippet string }
		Failed, More []string
	}
	// A want lists ids in order, each with any snippet, and a + where there are more.
	for _, c := range []struct{ token, query, want string }{
		{agent, "q=refund", "21 20 19 18 17 16 15 14 13 12 +"},
		{agent, "q=refund&filter.status=open", "20 18 16 14 12 10"},
		{agent, "q=wayne", "1 2 3[Dear team, the box for Wayne came CRUSHED.]"},
		{agent, "q=wayne&filter.account_id=2", ""},
		{agent, "q=wayne&filter.account_id=01", ""},
		{agent, "q=crushed&filter.status=open", ""},
		{admin, "q=wayne&filter.status=open", "4 1 5 2"},
		{admin, "q=wayne&filter.account_id=2&filter.status=open&filter.status=resolved", "4"},
		{admin, "q=crushed&filter.status=open", "4[It is crushed too.] 5[Crushed again.]"},
	} {
		answer := decodeOK[found](s.t, s.get("/api/search?"+c.query, c.token))
		var parts []string
		for _, r := range answer.Results {
			parts = append(parts, strings.TrimSuffix(r.ID+"["+r.Snippet+"]", "[]"))
		}
		if len(answer.More) > 0 {
			parts = append(parts, "+")
		}
		if got := strings.Join(parts, " "); got != c.want || len(answer.Failed) > 0 {
			s.t.Errorf("%s gives %q, and %q failed; want %q", c.query, got, answer.Failed, c.want)
		}
	}
}

func checkBackendReads(s *server, agent, admin string) {
	s.t.Helper()
	type record struct {
		ID, Title string
		Text      map[string]string
	}
	read := func(token, id string) reply {
		return s.get("/api/records/read?"+url.Values{"type": {"tickets"}, "id": {id}}.Encode(), token)
	}
	same(s.t, decodeOK[record](s.t, read(agent, "3")), record{"3", "Parcel", map[string]string{"body": "Dear team, the box for Wayne came CRUSHED."}})
	same(s.t, decodeOK[record](s.t, read(admin, "5")), record{"5", "Wayne of yours", map[string]string{"body": "Crushed again."}})
	for _, id := range []string{"4", "5", "003", "99", "three"} {
		if refused := read(agent, id); refused.status != http.StatusNotFound || !strings.Contains(refused.body, "not_found") {
			s.t.Errorf("reading %s gives %d %s", id, refused.status, refused.body)
		}
	}
}
