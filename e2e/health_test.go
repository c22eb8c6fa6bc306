package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

func TestEachDocsSourceHasItsOwnHealth(t *testing.T) {
	t.Parallel()
	var siteIsUp atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !siteIsUp.Load():
			w.WriteHeader(http.StatusInternalServerError)
		case r.URL.Path != "/":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, "<!doctype html><title>Cherries</title><h1>Cherries</h1><p>Red.</p>")
		}
	}))
	defer site.Close()
	p := newProject(t)
	p.write("dowser.yaml", withAdmin+`rate_limit: 0
docs: {sources: [{path: guide}, {path: api.yaml}, {crawl: "`+site.URL+`/"}]}`)
	p.write("guide/a.md", "# Apples\n")
	p.write("api.yaml", "openapi: 3.0.0\ninfo: {title: Berries}\npaths: {/berries: {get: {summary: List berries}}}\n")
	guide, api, crawl := "docs/"+p.path("guide"), "docs/"+p.path("api.yaml"), "docs/"+site.URL+"/"
	s := p.serve()
	finds := func(query string) bool { return len(s.searchDocs("", query).Results) > 0 }
	same(t, []bool{s.isWell(guide), s.isWell(api), s.isFailing(crawl), finds("apples")}, []bool{true, true, true, true})

	siteIsUp.Store(true)
	p.write("api.yaml", "openapi: 3.0.0\ninfo: [")
	p.write("guide/b.md", "---\ntitle: a: b\n---\n")
	eventually(t, "each row tells its own story", func() bool {
		return s.isWell(crawl) && s.isFailing(api) && s.statusOf(guide).state == "warning"
	})
	contains(t, s.statusOf(guide).text, "1 left out", "b.md:2")
	contains(t, s.statusOf(api).text, "serving the last good load", "api.yaml")
	same(t, s.gauge("left_out", guide), "1")
	same(t, []bool{finds("apples"), finds("berries"), finds("cherries")}, []bool{true, true, true})
	contains(t, p.run("check").stdout, "warning      "+guide, "FAILED       "+api, "ok           "+crawl)
}

func TestASourcesOnlyPageCanBeWithdrawn(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig+withAdmin)
	p.write("docs/a.md", "# Apples\n")
	s := p.serve()
	p.write("docs/a.md", "---\ndraft: true\n---\n# Apples\n")
	eventually(t, "the page has gone", func() bool { return len(s.searchDocs("", "apples").Results) == 0 })
	eventually(t, "the status page says so", func() bool { return strings.Contains(s.statusOf("docs").text, "no published page") })
}

func TestAFolderIsNotServedWhileItIsRefilled(t *testing.T) {
	t.Parallel()
	const pages = 60
	p := newProject(t)
	p.write("dowser.yaml", folderConfig+withAdmin)
	page := func(i int, text string) { p.write(fmt.Sprintf("docs/part%d/deep/%d.md", i/30, i), "# "+text+"\n") }
	for i := range pages {
		page(i, "Apples")
	}
	s := p.serve()
	must(t, os.RemoveAll(p.path("docs")))
	for i := range pages {
		page(i, "Berries")
		time.Sleep(50 * time.Millisecond)
	}
	eventually(t, "the new pages are served", func() bool { return len(s.searchDocs("", "berries").Results) > 0 })
	same(t, strings.Count(s.stop().stderr, `"msg":"source loaded"`), strings.Count(s.log(), fmt.Sprintf(`"source":"docs","size":%d,`, pages)))
	contains(t, s.log(), `"msg":"source loaded"`)
}

func TestARolloutWaitsForTheDatabaseAndOutlivesIt(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, "create table users as select 1 as id, 'Sam' as name")
	proxy := d.Proxy(t)
	proxy.Break(dbtest.Die, 0)
	p := newProject(t)
	p.setenv("DATABASE_URL", proxy.URL)
	p.write("dowser.yaml", trustIssuer+`categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name},
  sql: {url: "${DATABASE_URL}", query: "select * from users", refresh: 200ms, max_age: 1s}}]`)
	s := p.serve()
	probe := findInCheckout(t, "packaging/kubernetes.yaml", `(?s)readinessProbe:.*?path: "?([^,"]+)`)[0]
	same(t, s.get(probe, "").status, http.StatusServiceUnavailable)

	proxy.Break(dbtest.Healthy, 0)
	eventually(t, "the new pod is ready", func() bool { return s.get(probe, "").status == http.StatusOK })

	proxy.Break(dbtest.Die, 0)
	eventually(t, "its records expire", func() bool { return s.get("/readyz?strict", "").status != http.StatusOK })
	same(t, s.get(probe, "").status, http.StatusOK)
}

func TestARolloutWaitsForAServiceKeyThatWorks(t *testing.T) {
	t.Parallel()
	var accepted atomic.Bool
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !accepted.Load() {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `[]`)
	}))
	defer api.Close()
	p := newProject(t)
	p.write("dowser.yaml", trustIssuer+`categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name},
  http: {url: "`+api.URL+`/?q={q}", token: none, headers: {X-Api-Key: stale}}}]`)
	s := p.serve()
	same(t, s.get("/readyz?strict=start", "").status, http.StatusServiceUnavailable)
	accepted.Store(true)
	eventually(t, "the new pod is ready", func() bool { return s.get("/readyz?strict=start", "").status == http.StatusOK })
}

func TestOneBusyPageHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("docs/a.md", "# Apples\n")
	p.write("docs/clock.md", "# Clock\n")
	s := p.serve()
	must(t, os.Remove(p.path("docs/a.md")))
	eventually(t, "the page has gone", func() bool {
		p.write("docs/clock.md", "# Clock\n"+time.Now().String())
		return len(s.searchDocs("", "apples").Results) == 0
	})
}

func TestBadRowsFromAnAPIAreLeftOutAndNamed(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"id": 1, "name": "Sam"}, {"id": null, "name": "Sam"}, null]`)
	}))
	defer api.Close()
	p := newProject(t)
	p.write("dowser.yaml", trustIssuer+withAdmin+`categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name},
  http: {url: "`+api.URL+`/?q={q}", token: none, timeout: 30s}}]`)
	s := p.serve()
	same(t, ids(s.searchREST(p.token(claims{"sub": "u1"}), "sam", "").Results), []string{"users/1"})
	contains(t, s.statusOf("users").text, "warning", "row 2", `"id"`)
	same(t, s.gauge("left_out", "users"), "2")
}

func TestServersLearnThatTheirSyncIsFailing(t *testing.T) {
	t.Parallel()
	p := newClusterProject(t, "file: {path: users.csv, max_age: 8s}")
	p.write("dowser.yaml", p.read("dowser.yaml")+withAdmin)
	p.write("users.csv", "id,name,phone,org\n1,Sam,,a\n,Nobody,,a\n")
	p.start("sync")
	s := p.serve()
	eventually(t, "the bad row is named", func() bool { return strings.Contains(s.statusOf("users").text, "users.csv:3") })

	p.write("users.csv", "id,label\n1,Sam\n")
	eventually(t, "the failure is told", func() bool { return s.isFailing("users") })
	contains(t, s.statusOf("users").text, "`dowser sync` is failing", "users.csv")
	eventually(t, "the rows expire", func() bool { return len(s.searchREST(p.staff, "sam", "").Failed) > 0 })

	p.write("users.csv", "id,name,phone,org\n2,Sam,,a\n")
	eventually(t, "it recovers", func() bool { return s.isWell("users") && len(s.searchREST(p.staff, "sam", "").Results) > 0 })
}

func TestStatusPageInABrowser(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("users.csv", "id,name\n1,Sam\n")
	p.write("dowser.yaml", trustIssuer+withAdmin+`categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name}, file: users.csv}]`)
	runInBrowser(t, map[string]any{"url": p.serve().adminURL, "file": p.path("users.csv")}, "status")
}
