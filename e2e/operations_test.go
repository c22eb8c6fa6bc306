package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestQueriesAndTokensStayPrivate(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "audit: true\nadmin_listen: 127.0.0.1:0")
	must(t, os.Remove(shop.path("vouchers.csv")))
	s := shop.serve("--log-level", "debug")
	const name = "zimmerm"
	expired := shop.token(claims{"sub": "late", "exp": 1_000_000_000})

	var errorBodies string
	for _, token := range []string{shop.staff, shop.member, expired} {
		for _, r := range []reply{
			s.get("/api/search?q="+name+"&category="+name, token),
			s.post("/api/search", token, `{"q": "`+name+`"}`),
			s.post("/api/search", token, `{"q": "`+name),
			s.get("/api/docs/search?query="+name, token),
			s.get("/api/"+name+"?q="+name, token),
			postRPC(t, s.url+"/mcp", token, "", "tools/call", arguments{"name": "get_search", "arguments": arguments{"q": name}}),
		} {
			same(t, r.header.Get("Cache-Control"), "no-store")
			s.await(`"msg":"request","request_id":"` + r.header.Get("X-Request-Id"))
			if r.status != http.StatusOK {
				errorBodies += r.body
			}
		}
	}
	id := s.get("/api/search?q="+name, shop.member).header.Get("X-Request-Id")
	s.await(`"msg":"audit","request_id":"` + id + `","issuer":"[^"]+","subject":"member","categories":\["users"\],"ids":\["users/z"\]`)
	contains(t, s.log(), "expired")

	seen := strings.Join([]string{errorBodies, s.adminPage("/"), s.adminPage("/metrics"), s.stop().stderr}, "\n")
	lacks(t, strings.ToLower(seen), name)
	for _, token := range []string{shop.staff, shop.member, expired} {
		lacks(t, seen, strings.Split(token, ".")[1:]...)
	}
}

func TestDocsCallsAreLoggedByRequestID(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	s := shop.serve()
	s.await(`"msg":"docs searched","request_id":"` + s.searchDocs(shop.member, "replays").RequestID)
	s.await(`"msg":"docs read","request_id":"` + s.get("/api/docs/read?url=https://docs.signs.example/sizes", shop.member).header.Get("X-Request-Id"))

	ofRecords := s.get("/api/search?q=acme", shop.member).header.Get("X-Request-Id")
	last := decode[docsAnswer](t, textOf(t, s.callTool(shop.member, "search_docs", arguments{"query": "replays"})))
	log := s.stop().stderr
	contains(t, log, last.RequestID)
	lacks(t, log, ofRecords, "replays")
}

func TestAdminPages(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "admin_listen: 127.0.0.1:0")
	must(t, os.Remove(shop.path("vouchers.csv")))
	s := shop.serve()
	s.search(shop.staff, "acme", "")
	s.get("/api/search", "")
	for _, query := range []string{"<b>zeppelin</b>", "replays", "<b>zeppelin</b>"} {
		s.callTool(shop.member, "search_docs", arguments{"query": query})
	}

	status := s.adminPage("/")
	contains(t, s.statusOf("users").text, "ok", "28 rows")
	contains(t, s.statusOf("vouchers").text, "failed", "vouchers.csv")
	contains(t, status, "&lt;b&gt;zeppelin&lt;/b&gt;</td><td>2</td>")
	lacks(t, status, "replays", "<b>")

	// A request is counted after its reply has gone.
	eventually(t, "the requests are counted", func() bool {
		return strings.Contains(s.adminPage("/metrics"), `dowser_http_requests_total{route="/mcp",status="200"} 4`)
	})
	contains(t, s.adminPage("/metrics"),
		`dowser_http_requests_total{route="/api/search",status="401"} 1`,
		`dowser_http_request_duration_seconds_count{route="/api/search"} 2`,
		`dowser_calls_total{tool="get_search"} 2`,
		`dowser_errors_total{code="unauthenticated"} 1`,
		`dowser_category_failures_total{category="vouchers"} 2`,
		`dowser_token_checks_total{outcome="accepted"} 2`, // once for each token
		`dowser_source_size{source="users"} 28`,
		`dowser_source_usable{source="vouchers"} 0`,
		"go_goroutines")
	contains(t, s.adminPage("/debug/pprof/goroutine?debug=1"), "goroutine profile")

	for _, path := range []string{"/metrics", "/status", "/debug/pprof/"} {
		same(t, s.get(path, shop.staff).status, http.StatusNotFound)
	}
	lacks(t, s.log(), `"audit"`, `"msg":"request"`)
}

// heldSource is an HTTP endpoint that answers no request until it is let go.
type heldSource struct {
	url     string
	asked   chan struct{}
	release func()
}

func newHeldSource(t *testing.T, contentType, body string) *heldSource {
	t.Helper()
	released := make(chan struct{})
	held := &heldSource{asked: make(chan struct{}), release: sync.OnceFunc(func() { close(released) })}
	ask := sync.OnceFunc(func() { close(held.asked) })
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		ask()
		<-released
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(endpoint.Close)
	t.Cleanup(held.release)
	held.url = endpoint.URL
	return held
}

func TestReadinessFollowsTheFirstLoads(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	artefact := newHeldSource(t, "application/octet-stream", "not an artefact")
	shop.write("dowser.yaml", trustIssuer+"docs: {artefact: "+artefact.url+"/docs.dowser}\n")
	s := shop.startServing()
	<-artefact.asked
	same(t, s.get("/healthz", "").status, http.StatusOK)
	same(t, s.get("/readyz", "").status, http.StatusServiceUnavailable)

	artefact.release()
	eventually(t, "the load has ended", func() bool { return s.get("/readyz", "").status == http.StatusOK })
	same(t, s.get("/readyz?strict", "").status, http.StatusServiceUnavailable)

	same(t, newSignShop(t, "").serve().get("/readyz?strict", "").status, http.StatusOK)
}

func TestDocsDoNotWaitForALookup(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	members := newHeldSource(t, "application/json", `[{"org": "b"}]`)
	shop.write("dowser.yaml", strings.Replace(signShopConfig, "  orgs: claims.org_ids\n",
		"  orgs: lookup.map(m, m.org)\n  lookup: {http: {url: '"+members.url+"/{1}', token: none, timeout: 50s}}\n", 1))
	s := shop.serve()

	found := make(chan reply, 1)
	go func() {
		defer close(found)
		found <- s.get("/api/search?q=acme", shop.member)
	}()
	<-members.asked
	same(t, s.searchDocs(shop.member, "replays").urls(), []string{retryURL})
	members.release()
	same(t, ids(decodeOK[answer](t, <-found).Results), []string{"users/u2"})
}

func TestSIGTERMTurnsReadinessOffAndDrains(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	vouchers := newHeldSource(t, "application/json", `[{"id": "v9", "code": "ACME-9"}]`)
	shop.write("dowser.yaml", "drain_delay: 2s\n"+strings.Replace(signShopConfig, "file: vouchers.csv",
		"http: {url: '"+vouchers.url+"/?q={q}', token: none, timeout: 50s}", 1))
	s := shop.serve()

	found := make(chan reply, 1)
	go func() {
		defer close(found)
		found <- s.get("/api/search?q=acme&category=vouchers", shop.staff)
	}()
	<-vouchers.asked
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))

	var states []int
	eventually(t, "the listener has closed", func() bool {
		resp, err := client.Get(s.url + "/readyz")
		if err == nil {
			states = append(states, resp.StatusCode)
			resp.Body.Close()
		}
		return err != nil
	})
	if len(states) == 0 || states[len(states)-1] != http.StatusServiceUnavailable {
		t.Errorf("while draining, /readyz answered %v", states)
	}
	vouchers.release()
	same(t, ids(decodeOK[answer](t, <-found).Results), []string{"vouchers/v9"})
	same(t, s.wait().code, 0)
}
