package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/dowser-search/dowser/internal/testenv/searchtest"
)

func init() { afterAll(searchtest.StopShared) }

// clusterConfig is a config whose users come from source and live at ${OPENSEARCH}.
func clusterConfig(prefix string, replicas int, source string) string {
	return trustIssuer + fmt.Sprintf(`rate_limit: 0
caller: {orgs: claims.orgs, staff: claims.staff}
opensearch: {url: "${OPENSEARCH}", prefix: %s, shards: 2, replicas: %d, timeout: 30s}
categories:
  - name: users
    allow: "true"
    scope: {field: org, to: caller.orgs, unless: caller.staff}
    fields: {id: id, title: name, codes: [phone], metadata: [org]}
    url: https://console.example/users/{id}
    engine: opensearch
    %s
`, prefix, replicas, source)
}

// clusterProject is a project on the shared node.
type clusterProject struct {
	*project
	node, prefix  string
	staff, member string
}

func newClusterProject(t *testing.T, source string) *clusterProject {
	t.Helper()
	node, prefix := searchtest.Shared(t)
	p := newProject(t)
	p.setenv("OPENSEARCH", node)
	p.write("dowser.yaml", clusterConfig(prefix, 0, source))
	return &clusterProject{p, node, prefix, p.token(claims{"sub": "s", "staff": true}), p.token(claims{"sub": "m", "orgs": []string{"a"}})}
}

// documents returns how many rows each index under the prefix holds.
func (p *clusterProject) documents() (counts []int) {
	p.t.Helper()
	for _, index := range decodeOK[[]struct{ Index string }](p.t, request(p.t, http.MethodGet, p.node+"/_cat/indices/"+p.prefix+"*?format=json", "", "")) {
		counted := request(p.t, http.MethodGet, p.node+"/"+index.Index+"/_count?q=id:*", "", "")
		counts = append(counts, decodeOK[struct{ Count int }](p.t, counted).Count)
	}
	return counts
}

func numberedUsers(name string, count int) string {
	var csv strings.Builder
	csv.WriteString("id,name,phone,org\n")
	for i := range count {
		fmt.Fprintf(&csv, "%d,%s %05d,,%c\n", i, name, i, 'a'+i%2)
	}
	return csv.String()
}

func TestOpenSearchAnswersAsMemoryDoes(t *testing.T) {
	t.Parallel()
	p := newClusterProject(t, "file: users.csv")
	p.write("users.csv", "id,name,phone,org\n1,Sam,,a\n2,Samira O’Dwyer,+1 (202) 555-0147,a\n3,Rosamund,,a\n4,Sam Other,,b\n1,Sam Again,,b\n5,Renée Kühn,,\n")
	s := p.serve()
	same(t, s.search(p.staff, "sam", ""), answer{Failed: []string{"users"}})
	contains(t, p.run("check").stdout+s.log(), "dowser sync")

	same(t, p.output("sync", "--once"), "users: 6 rows\n")
	same(t, ids(s.search(p.member, "sam", "").Results), []string{"users/1", "users/2", "users/3"})
	p.write("memory.yaml", strings.Replace(p.read("dowser.yaml"), "engine: opensearch", "engine: memory", 1))
	memory := p.serve("--config", "memory.yaml")
	for _, token := range []string{p.staff, p.member} {
		for _, q := range []string{"sam", "again", "2025550147", "odwyer", "kühn renee", "rosamnud", "%%"} {
			same(t, s.search(token, q, ""), memory.search(token, q, ""))
		}
	}
	p.output("check")
	contains(t, p.output("search", "rosa", "--token", p.member), "Rosamund")
	contains(t, p.run("sync", "--config", "memory.yaml").stderr, "nothing to sync")
}

// stallingProxy passes one bulk request on to the node, and never answers another.
func stallingProxy(t *testing.T, node string) (address string, stalled *atomic.Bool) {
	t.Helper()
	forward := proxyTo(t, node)
	var bulks atomic.Int32
	stalled = new(atomic.Bool)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		bulk := strings.HasSuffix(r.URL.Path, "/_bulk")
		if bulk && bulks.Add(1) > 1 {
			<-r.Context().Done()
			return
		}
		forward.ServeHTTP(w, r)
		stalled.CompareAndSwap(false, bulk)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, stalled
}

func TestSyncKilledInARebuild(t *testing.T) {
	t.Parallel()
	const rows = 12_000
	p := newClusterProject(t, "file: users.csv")
	p.write("users.csv", numberedUsers("Old", 3))
	p.output("sync", "--once")
	s := p.serve()

	p.write("users.csv", numberedUsers("New", rows))
	proxy, stalled := stallingProxy(t, p.node)
	p.setenv("OPENSEARCH", proxy)
	doomed := p.start("sync", "--once")
	eventually(t, "a part of the new index is written", stalled.Load)
	must(t, doomed.cmd.Process.Kill())
	doomed.wait()
	same(t, len(p.documents()), 2)
	same(t, ids(s.search(p.staff, "old", "").Results), []string{"users/0", "users/1", "users/2"})
	same(t, s.search(p.staff, "new", ""), answer{Searched: []string{"users"}})

	p.setenv("OPENSEARCH", p.node)
	for again := p.start("sync", "--once"); !again.hasEnded(); {
		same(t, ids(s.searchREST(p.staff, "00002", "").Results), []string{"users/2"})
		select {
		case <-again.ended:
			same(t, again.wait().code, 0)
		case <-time.After(20 * time.Millisecond):
		}
	}
	same(t, p.documents(), []int{rows})
	same(t, s.search(p.staff, "old", ""), answer{Searched: []string{"users"}})
	same(t, ids(s.search(p.staff, "new 11999", "").Results), []string{"users/11999"})
}

func TestContinuousSync(t *testing.T) {
	t.Parallel()
	p := newClusterProject(t, `sql: {url: "sqlite:users.db", query: "select * from users", refresh: 200ms, max_age: 3s}`)
	db, err := sql.Open("sqlite", p.path("users.db")+"?_pragma=busy_timeout(60000)")
	must(t, err)
	defer db.Close()
	change := func(statement string) {
		_, err := db.Exec(statement)
		must(t, err)
	}
	change(`create table users (id, name, phone, org); insert into users values (1, 'Sam One', '', 'a'), (2, 'Sam Two', '', 'a')`)
	first, second := p.start("sync"), p.start("sync")
	s := p.serve()
	memberFinds := func(want string) {
		t.Helper()
		eventually(t, "the member finds "+want, func() bool {
			found := s.searchREST(p.member, "sam", "")
			return fmt.Sprint(ids(found.Results), found.Failed) == want
		})
	}
	memberFinds("[users/1 users/2] []")
	change(`update users set org = 'b' where id = 1; delete from users where id = 2; insert into users values (3, 'Sam Three', '', 'a')`)
	memberFinds("[users/3] []")

	same(t, first.stop().code, 0)
	same(t, request(t, http.MethodDelete, p.node+"/"+p.prefix+"*", "", "").status, http.StatusOK)
	memberFinds("[users/3] []")

	second.stop()
	memberFinds("[] [users]")
	p.output("sync", "--once")
	memberFinds("[users/3] []")
	same(t, p.documents(), []int{2})
	p.write("dowser.yaml", strings.Replace(p.read("dowser.yaml"), "from users", "from missing", 1))
	same(t, p.run("sync", "--once").code, 1)
	same(t, ids(s.search(p.member, "sam", "").Results), []string{"users/3"})
}
