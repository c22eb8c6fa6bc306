package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestBodiesAreLimitedToWhatACallCanNeed(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "  public: true")
	s := shop.serve()
	padding := make([]struct{}, 340_000)
	refusedWith(t, postRPC(t, s.url+"/mcp", shop.member, "", "tools/call", arguments{"name": "get_search", "arguments": arguments{"unused": padding}}),
		http.StatusRequestEntityTooLarge, "too_large")
	refusedWith(t, postRPC(t, s.url+"/mcp/docs", "", "", "ping", arguments{"_meta": arguments{"unused": padding}}), http.StatusRequestEntityTooLarge, "too_large")

	// A pasted page is still no error, and a client may bring its icon.
	same(t, s.search(shop.member, strings.Repeat("acme ", 20_000), "").Searched, []string{"users"})
	hello := postRPC(t, s.url+"/mcp", shop.member, "", "initialize", arguments{"protocolVersion": "2025-11-25", "capabilities": arguments{}, "clientInfo": arguments{
		"name": "e2e", "version": "1", "icons": []arguments{{"src": "data:image/png;base64," + strings.Repeat("A", 100_000)}},
	}})
	contains(t, hello.body, "serverInfo")
}

func TestHeaderLinesAreLimited(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	s := shop.serve()
	headers := func(count int) (pairs []string) {
		for i := range count {
			pairs = append(pairs, "X-"+strconv.Itoa(i), "1")
		}
		return pairs
	}
	// The count starts afresh with each request of a connection, and leaves out the body.
	for range 5 {
		contains(t, s.post("/api/search", shop.member, strings.Repeat("\n", 20_000)+`{"q": "acme"}`, headers(400)...).body, "Acme Admin")
	}
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"+strings.Repeat("A:\r\n", 3000)+"\r\n")
	must(t, err)
	// The server hangs up on what it has not read, which may reset the connection.
	answer, _ := io.ReadAll(conn)
	lacks(t, string(answer), "200 OK")
}

func TestEveryMCPMessageCounts(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "  public: true\ntrusted_proxies: [127.0.0.1]\n"+oneCallAnHour)
	s := shop.serve()
	var lists []string
	for id := range 50 {
		lists = append(lists, rpcText(t, id, "tools/list", arguments{}))
	}
	ping, strangers := rpcText(t, 1, "ping", arguments{}), 0
	for _, route := range []string{"/mcp", "/mcp/docs", "/mcp/research"} {
		for _, first := range []string{ping, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, `{"jsonrpc":`, "[" + strings.Join(lists, ",") + "]"} {
			strangers++
			token, address := "", "192.0.2."+strconv.Itoa(strangers)
			if route == "/mcp" {
				token = shop.token(claims{"sub": address})
			}
			if answered := strings.Count(s.post(route, token, first, "X-Forwarded-For", address).body, `"tools":`); answered > 9 {
				t.Errorf("%s answered %d lists", route, answered)
			}
			limited := s.post(route, token, ping, "X-Forwarded-For", address)
			same(t, limited.status, http.StatusOK)
			contains(t, limited.body, `"id":1`, `"error":{"code":429`, "rate_limited")
		}
	}
}

func TestASessionOutlivesTheRateLimit(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, oneCallAnHour)
	s := shop.serve()
	// The handshake leaves the hour's one call unspent.
	session := connectMCP(t, s.url+"/mcp", shop.member)
	listedTools(t, session)
	same(t, ids(succeeded[answer](t, callThrough(t, session, "get_search", arguments{"q": "acme"})).Results), []string{"users/u1"})
	for _, tool := range []string{"get_search", "search_docs"} {
		failedWith(t, callThrough(t, session, tool, arguments{"query": "retry"}), "rate_limited")
	}
	for _, revision := range []string{"", "2025-11-25", "2026-07-28"} {
		r := postRPC(t, s.url+"/mcp", shop.member, revision, "tools/call", arguments{"name": "search_docs"})
		failedWith(t, toolReplyOf(t, "search_docs", decodeOK[struct{ Result *mcp.CallToolResult }](t, r).Result), "rate_limited")
		same(t, strings.Contains(r.body, `"resultType":"complete"`), revision == "2026-07-28")
	}
}

// searchBy sends a search over REST or MCP, and returns its body or else its error. It may run on any goroutine.
func (s *server) searchBy(ctx context.Context, overMCP bool, token, q string) string {
	r := s.searchRequest(ctx, overMCP, token, q)
	reply, err := client.Do(r)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return string(body)
}

func (s *server) searchRequest(ctx context.Context, overMCP bool, token, q string) *http.Request {
	route, body := "/api/search", fmt.Sprintf(`{"q":%q}`, q)
	if overMCP {
		route, body = "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_search","arguments":`+body+`}}`
	}
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url+route, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("Content-Type", "application/json")
	return r
}

// searchesAtOnce sends so many searches together, every other one over MCP, and returns their bodies.
func (s *server) searchesAtOnce(count int, token, q string) []string {
	bodies := make([]string, count)
	var calls sync.WaitGroup
	for i := range bodies {
		calls.Go(func() { bodies[i] = s.searchBy(s.t.Context(), i%2 == 0, token, q) })
	}
	calls.Wait()
	return bodies
}

func TestOneSubjectsCallsWaitTheirTurnInABoundedQueue(t *testing.T) {
	t.Parallel()
	var waiting, most atomic.Int64
	held, release := context.WithCancel(t.Context())
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("who") == "noisy" {
			most.Store(max(most.Load(), waiting.Add(1)))
			<-held.Done()
			waiting.Add(-1)
		}
		fmt.Fprint(w, `[{"id": 1, "name": "Sam Reed"}]`)
	}))
	t.Cleanup(source.Close)
	p := newProject(t)
	p.write("docs/a.md", "# Plans\n\nEach plan is billed monthly.\n")
	p.write("dowser.yaml", trustIssuer+`docs: {sources: [{path: docs}]}
categories:
  - {name: users, allow: "true", scope: source, fields: {id: id, title: name}, http: {url: "`+source.URL+`/?q={q}&who={sub}", token: none, timeout: 50s}}
`)
	s, noisy := p.serve(), p.token(claims{"sub": "noisy"})

	bodies := make(chan string, 1000)
	var calls sync.WaitGroup
	var full atomic.Bool
	for i := 0; i < 400 && !full.Load(); i++ {
		calls.Go(func() {
			body := s.searchBy(t.Context(), i%2 == 0, noisy, "sam")
			if strings.Contains(body, "too many calls under way") {
				full.Store(true)
			}
			bodies <- body
		})
		if i == 20 {
			// What waits for another system holds up neither the same subject's docs nor another subject.
			same(t, len(s.searchDocs(noisy, "billed").Results), 1)
			same(t, ids(s.search(p.token(claims{"sub": "quiet"}), "sam", "").Results), []string{"users/1"})
		}
		time.Sleep(15 * time.Millisecond)
	}
	release()
	calls.Wait()
	close(bodies)
	answered := 0
	for body := range bodies {
		if strings.Contains(body, "Sam Reed") {
			answered++
		} else {
			contains(t, body, "rate_limited")
		}
	}
	if !full.Load() || answered < 100 || most.Load() > 8 {
		t.Errorf("the queue was full: %v; %d calls were answered; the source held up to %d", full.Load(), answered, most.Load())
	}
}

// total sums the series of a metric whose name and labels match a regular expression.
func (s *server) total(series string) (sum float64) {
	s.t.Helper()
	page := request(s.t, http.MethodGet, s.adminURL+"/metrics", "", "").body
	for _, match := range regexp.MustCompile(`(?m)^`+series+` (\S+)$`).FindAllStringSubmatch(page, -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		must(s.t, err)
		sum += value
	}
	return sum
}

// cpuSpentOn returns the processor time that the server takes while work runs.
func (s *server) cpuSpentOn(work func()) time.Duration {
	s.t.Helper()
	before := s.total("process_cpu_seconds_total")
	work()
	return time.Duration((s.total("process_cpu_seconds_total") - before) * float64(time.Second))
}

func TestSlowSearchesShareTheCoresAndStopWithTheirCaller(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	// The rows are too few for the index to learn from, and each nearly holds the query, so all must be read.
	var rows strings.Builder
	for id := range 16 {
		fmt.Fprintf(&rows, "%d,Note %d,%s\n", id, id, strings.Repeat(strings.Repeat("the ", 49)+"end ", 5000))
	}
	p.write("notes.csv", "id,name,body\n"+rows.String())
	p.write("dowser.yaml", trustIssuer+`rate_limit: 0
admin_listen: 127.0.0.1:0
categories: [{name: notes, allow: "true", scope: none, fields: {id: id, title: name, text: [body]}, file: notes.csv}]
`)
	p.setenv("GOMAXPROCS", "2")
	s, token, slow := p.serve(), p.token(claims{"sub": "noisy"}), strings.Repeat("the ", 50)

	const calls = 40
	start := time.Now()
	whole := s.cpuSpentOn(func() {
		for _, body := range s.searchesAtOnce(calls, token, slow) {
			contains(t, body, "close_matches")
		}
	})
	if took := time.Since(start); whole > took*3/2 {
		t.Errorf("one subject took %v of two cores in %v", whole, took)
	}

	for _, overMCP := range []bool{false, true} {
		const searches = `dowser_http_requests_total\{route="/(?:mcp|api/search)".*\}`
		before := s.total(searches)
		abandoned := s.cpuSpentOn(func() {
			for range calls {
				conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
				must(t, err)
				must(t, s.searchRequest(t.Context(), overMCP, token, slow).Write(conn))
				must(t, conn.Close())
			}
			eventually(t, "the abandoned searches have ended", func() bool { return s.total(searches) == before+calls })
		})
		if abandoned > whole/2 {
			t.Errorf("over MCP: %v; abandoned searches took %v, and whole ones %v", overMCP, abandoned, whole)
		}
	}
	lacks(t, s.log(), "request failed", "category failed")
}

func TestABurstOfKeystrokesEvaluatesTheRulesOnce(t *testing.T) {
	t.Parallel()
	var memberships []string
	for org := range 10_000 {
		memberships = append(memberships, fmt.Sprintf(`{"org": %d, "role": "admin"}`, org))
	}
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "[%s]", strings.Join(memberships, ","))
	}))
	t.Cleanup(source.Close)
	p := newProject(t)
	p.write("users.csv", "id,name,org\n1,Sam Reed,7\n")
	cost := func(categories, keystrokes int) time.Duration {
		config := trustIssuer + "admin_listen: 127.0.0.1:0\ncaller: {lookup: {http: {url: '" + source.URL + "/{1}', token: none, timeout: 30s}}}\ncategories:\n"
		for i := range categories {
			config += fmt.Sprintf(`  - {name: c%d, allow: "true", scope: {field: org, to: 'lookup.filter(m, m.role == "admin").map(m, m.org)'}, fields: {id: id, title: name}, file: users.csv}`+"\n", i)
		}
		p.write("dowser.yaml", config)
		s := p.serve()
		defer s.stop()
		return s.cpuSpentOn(func() {
			for _, body := range s.searchesAtOnce(keystrokes, p.token(claims{"sub": "u1"}), "sam") {
				same(t, strings.Count(body, "Sam Reed"), categories)
			}
		})
	}
	// The clock of processor time ticks every 10 ms, and each search of each category still has to read the scope.
	if one, all := cost(1, 1), cost(50, 10); all > 10*(one+20*time.Millisecond) {
		t.Errorf("one search of one category took %v, and ten of fifty took %v", one, all)
	}
}
