package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

var soakLength = flag.Duration("soak", 3*time.Second, "the least time that TestSoak runs for")

const soakConfig = trustIssuer + `
admin_listen: 127.0.0.1:0
rate_limit: 1000000
caller: {orgs: claims.org}
docs: {sources: [{path: docs, url: "https://docs.example/"}]}
categories:
  - {name: users, allow: "true", scope: {field: org, to: caller.orgs}, fields: {id: id, title: name, subtitle: edition}, file: users.csv}
  - name: sites
    allow: "true"
    scope: {field: org, to: caller.orgs}
    fields: {id: id, title: name}
    sql: {url: "${DATABASE}", query: "select id, name, org from sites", refresh: 1s}
  - {name: vouchers, allow: "true", scope: none, fields: {id: id, title: code}, http: {url: "${VOUCHERS}/?q={q}", token: none, timeout: 30s}}
`

const soakOrgs = 8

// soak is a server under load, whose files, keys and sources keep changing.
type soak struct {
	*project
	server       *server
	database     *dbtest.Proxy
	vouchersDown atomic.Bool
	// keys is held for reading while a token is in use, so that its key is not withdrawn under it.
	keys sync.RWMutex
	// written is the edition of the newest files. The others are what answers have shown.
	written, usersSeen, docsSeen, outagesSeen, answers atomic.Int64
}

// TestSoak wants no wrong answer, no error and flat memory. For the long run:
//
//	go test ./e2e -run Soak -v -timeout 15m -soak 10m
func TestSoak(t *testing.T) {
	t.Parallel()
	k := newSoak(t)
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	for worker := range 2 {
		load.Go(func() {
			for round := worker; ctx.Err() == nil && !t.Failed(); round++ {
				k.askAsMemberOf(t, round%soakOrgs)
			}
		})
	}

	start := time.Now()
	var settled *footprint
	for rotated := (time.Time{}); !t.Failed() && (settled == nil || time.Since(start) < *soakLength); {
		if settled == nil && time.Since(start) > *soakLength/4 {
			settled = new(k.footprint(t))
		}
		// Reads of the keys are rationed, so a provider may not rotate without pause.
		if time.Since(rotated) > 4*time.Second {
			k.rotateKeys(t)
			rotated = time.Now()
		}
		k.disturb(t)
	}
	if t.Failed() {
		return
	}
	end := k.footprint(t)
	t.Logf("%d answers, %d reloads; after a quarter %+v, at the end %+v", k.answers.Load(), k.written.Load()-1, *settled, end)
	if end.heapBytes > settled.heapBytes*5/4+8<<20 || end.goroutines > settled.goroutines+30 {
		t.Errorf("the server grew from %+v to %+v", *settled, end)
	}
	lacks(t, k.server.log(), "request failed")
}

func newSoak(t *testing.T) *soak {
	db := dbtest.Postgres(t)
	db.Exec(t, fmt.Sprintf("create table sites as select n as id, 'Sample site' as name, n as org from generate_series(0, %d) n", soakOrgs))
	k := &soak{project: newProject(t), database: db.Proxy(t)}
	vouchers := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if k.vouchersDown.Load() {
			panic(http.ErrAbortHandler) // drops the connection
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `[{"id": "v", "code": "SAMPLE"}]`)
	}))
	t.Cleanup(vouchers.Close)
	k.setenv("DATABASE", k.database.URL)
	k.setenv("VOUCHERS", vouchers.URL)
	k.write("dowser.yaml", soakConfig)
	must(t, os.Mkdir(k.path("docs"), 0o755))
	k.writeEdition(t)
	k.server = k.serve()
	return k
}

func (k *soak) replace(t *testing.T, name, text string) {
	k.write("next", text)
	must(t, os.Rename(k.path("next"), k.path(name)))
}

func (k *soak) writeEdition(t *testing.T) int64 {
	edition := k.written.Add(1)
	var users strings.Builder
	users.WriteString("id,name,org,edition\n")
	for i := range 5000 {
		name := "Kim"
		if i < 2*soakOrgs {
			name = "Sam"
		}
		fmt.Fprintf(&users, "%d,%s %04d,%d,%d\n", i, name, i, i%soakOrgs, edition)
	}
	k.replace(t, "users.csv", users.String())
	k.replace(t, "docs/notes.md", fmt.Sprintf("# Release notes\n\n%d\n", edition))
	return edition
}

func (k *soak) rotateKeys(t *testing.T) {
	k.keys.Lock()
	k.issuer.Withdraw()
	k.keys.Unlock()
	must(t, k.issuer.Rotate())
}

// disturb breaks every source of records, waits until the server has noticed, and mends them with new data.
func (k *soak) disturb(t *testing.T) {
	until := func(what string, done func() bool) { eventually(t, what, func() bool { return t.Failed() || done() }) }
	failing := func(source string, value int) bool {
		return strings.Contains(k.server.adminPage("/metrics"), fmt.Sprintf("dowser_source_failing{source=%q} %d", source, value))
	}
	k.database.Break(dbtest.Die, 0)
	k.replace(t, "users.csv", "id,name,org,edition\n1,\"torn")

	// A search logs each failed category, so this outage is kept short.
	outages := k.outagesSeen.Load()
	k.vouchersDown.Store(true)
	until("an answer shows the outage", func() bool { return k.outagesSeen.Load() > outages })
	k.vouchersDown.Store(false)
	until("the loads have failed", func() bool { return failing("sites", 1) && failing("users", 1) })

	k.database.Break(dbtest.Healthy, 0)
	edition := k.writeEdition(t)
	until("the new edition is served", func() bool {
		return k.usersSeen.Load() == edition && k.docsSeen.Load() == edition && failing("sites", 0)
	})
}

// askAsMemberOf signs in afresh, and checks a run of answers over REST and MCP.
func (k *soak) askAsMemberOf(t *testing.T, org int) {
	k.keys.RLock()
	defer k.keys.RUnlock()
	token := k.token(claims{"sub": fmt.Sprint("member-", org), "org": org})
	for i := 0; i < 50 && !t.Failed(); i++ {
		overMCP := i%4 == 0
		usersSeen, docsSeen := k.usersSeen.Load(), k.docsSeen.Load()

		found := decode[answer](t, k.ask(t, token, "get_search", arguments{"q": "sam"}, overMCP))
		want := []string{fmt.Sprint("users/", org), fmt.Sprint("users/", org+soakOrgs), fmt.Sprint("sites/", org), "vouchers/v"}
		if len(found.Failed) > 0 {
			same(t, found.Failed, []string{"vouchers"})
			want = want[:3]
			k.outagesSeen.Add(1)
		}
		same(t, ids(found.Results), want)
		sections := decode[docsAnswer](t, k.ask(t, token, "search_docs", arguments{"query": "release"}, overMCP))
		same(t, sections.urls(), []string{"https://docs.example/notes"})
		if t.Failed() {
			return
		}
		same(t, found.Results[0].Subtitle, found.Results[1].Subtitle)
		k.checkEdition(t, found.Results[0].Subtitle, usersSeen, &k.usersSeen)
		k.checkEdition(t, sections.Results[0].Excerpt, docsSeen, &k.docsSeen)
	}
}

func (k *soak) ask(t *testing.T, token, tool string, args arguments, overMCP bool) string {
	k.answers.Add(1)
	if overMCP {
		r := postRPC(t, k.server.url+"/mcp", token, "2026-07-28", "tools/call", arguments{"name": tool, "arguments": args})
		return textOf(t, decodeOK[struct{ Result *mcp.CallToolResult }](t, r).Result)
	}
	r := k.server.post(toolRoutes[tool], token, encode(t, args))
	same(t, r.status, http.StatusOK)
	return r.body
}

// checkEdition wants no answer to be older than one that came before it was asked for.
func (k *soak) checkEdition(t *testing.T, text string, before int64, seen *atomic.Int64) {
	edition, err := strconv.ParseInt(text, 10, 64)
	if err != nil || edition < before || edition > k.written.Load() {
		t.Errorf("got edition %q after %d, with %d written", text, before, k.written.Load())
	}
	seen.CompareAndSwap(before, edition)
}

type footprint struct{ heapBytes, goroutines int }

func (k *soak) footprint(t *testing.T) footprint {
	number := func(path, pattern string) int {
		n, err := strconv.Atoi(regexp.MustCompile(pattern).FindStringSubmatch(k.server.adminPage(path))[1])
		must(t, err)
		return n
	}
	return footprint{number("/debug/pprof/heap?gc=1&debug=1", `# HeapAlloc = (\d+)`), number("/metrics", `\ngo_goroutines (\d+)`)}
}
