package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// rivals holds the tokens of the two subjects.
type rivals struct {
	quiet, noisy string
	// wide is the noisy subject again, in 5,000 more organizations.
	wide string
}

func (s *session) rivals() (r rivals, err error) {
	sign := func(subject string, orgs ...string) string {
		token, signErr := s.Token(map[string]any{"sub": subject, "org_ids": append(orgs, subject)})
		err = errors.Join(err, signErr)
		return token
	}
	many := make([]string, 5000)
	for i := range many {
		many[i] = fmt.Sprintf("%036d", i)
	}
	r = rivals{sign("quiet"), sign("noisy"), sign("noisy", many...)}
	return r, err
}

// bothWays returns a call as a noise over REST, and as one over MCP.
func bothWays(name string, t tool, value, token string) []noise {
	return []noise{{name + ", REST", t.overREST(value, token), 1}, {name + ", MCP", t.overMCP(value, token), 1}}
}

// hardRows returns a thousand people of the quiet subject's, and so many invoices of the noisy
// one's with a fiftieth as many long notes. Each of those holds all terms of a hard query, but not the query.
func hardRows(seed uint64, invoices int) *world.Table {
	t := &world.Table{Name: "shared", Rows: world.New(seed, 1000).Users.Rows}
	for i := range t.Rows {
		t.Rows[i].Orgs = []string{"quiet"}
	}
	noisy, note := []string{"noisy"}, strings.Repeat(strings.Repeat("the ", 49)+"end ", 50)
	for i := range invoices {
		id := strconv.Itoa(i)
		t.Rows = append(t.Rows, world.Row{ID: "i" + id, Title: "Subscription renewal for Enterprise plan, invoice " + id, Orgs: noisy})
		if i%50 == 0 {
			t.Rows = append(t.Rows, world.Row{ID: "n" + id, Title: "Note " + id, Subtitle: note, Orgs: noisy})
		}
	}
	return t
}

// recordsArena searches the rows that a source holds. Its keys are those of a category.
func (s *session) recordsArena(rows *world.Table, source string) (*arena, rivals, error) {
	r, err := s.rivals()
	a := &arena{keys: "caller: {orgs: claims.org_ids}\n" +
		`categories: [{name: shared, allow: "true", scope: {field: org_ids, to: caller.orgs}, ` +
		"fields: {id: id, title: title, subtitle: subtitle, search: [title, subtitle]}, " + source + "}]\n"}
	for i, row := range rows.Rows[:200] {
		// Emails are ASCII, which every backend matches alike.
		typed := row.Subtitle[:min(3+i%5, len(row.Subtitle))]
		a.quiet = append(a.quiet, getSearch.overREST(typed, r.quiet), getSearch.overMCP(typed, r.quiet))
	}
	a.noises = slices.Concat(
		bothWays("a phrase that 10 kB notes nearly hold", getSearch, strings.Repeat("the ", 50), r.noisy),
		bothWays("words that every invoice holds", getSearch, "invoice plan,", r.noisy))
	return a, r, err
}

func memoryArena(_ context.Context, s *session) (*arena, error) {
	rows := hardRows(s.seed, s.users)
	a, r, err := s.recordsArena(rows, world.FromFile(rows))
	a.noises = append(a.noises, hardRequests(r)...)
	return a, errors.Join(err, rows.WriteFile(s.Dir))
}

// hardRequests are costly to read, whatever backend lies behind.
func hardRequests(r rivals) []noise {
	const bodyLimit = 128 << 10
	padding := "[" + strings.Repeat("{},", bodyLimit/3-100) + "{}]"
	message := func(method, params string) []byte {
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	}
	batch := fmt.Appendf(nil, "[%s]", bytes.Join(slices.Repeat([][]byte{message("tools/list", "{}")}, 50), []byte(",")))
	plain := getSearch.overREST("invoice", r.noisy)
	manyHeaders := bytes.Replace(plain, []byte("\r\n"), []byte("\r\n"+strings.Repeat("A:\r\n", 120_000)), 1)
	return []noise{
		{"a full body of empty objects, REST", load.Post(getSearch.route, r.noisy, []byte(`{"q":"invoice","unused":`+padding+`}`)), 1},
		{"the same as an argument, MCP", load.Post("/mcp", r.noisy, message("tools/call", `{"name":"get_search","arguments":{"unused":`+padding+`}}`)), 1},
		{"the same in a ping's `_meta`, MCP", load.Post("/mcp", r.noisy, message("ping", `{"_meta":{"unused":`+padding+`}}`)), 1},
		{"batches of 50 `tools/list`, MCP", bytes.Replace(load.Post("/mcp", r.noisy, batch), []byte("2025-11-25"), []byte("2025-03-26"), 1), 50},
		{"a token of 5,000 organizations, REST", getSearch.overREST("invoice", r.wide), 1},
		{"that token with a bad signature, REST", getSearch.overREST("invoice", r.wide+"AAAA"), 1},
		{"120,000 headers, REST", manyHeaders, 1},
	}
}

func liveSQLArena(ctx context.Context, s *session) (*arena, error) {
	postgres, err := dbtest.StartPostgres()
	if err != nil {
		return nil, err
	}
	rows := hardRows(s.seed, s.users/10)
	a, _, err := s.recordsArena(rows, fmt.Sprintf(`live_sql: {url: %q, query: "select * from shared"}`, postgres.URL))
	a.stop = postgres.Stop
	return a, errors.Join(err, fillShared(ctx, postgres.URL, rows.Rows))
}

func fillShared(ctx context.Context, url string, rows []world.Row) error {
	db, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close(ctx)
	if _, err := db.Exec(ctx, "create table shared (id text, title text, subtitle text, org_ids text); create index on shared (org_ids)"); err != nil {
		return err
	}
	_, err = db.CopyFrom(ctx, pgx.Identifier{"shared"}, []string{"id", "title", "subtitle", "org_ids"},
		pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
			return []any{rows[i].ID, rows[i].Title, rows[i].Subtitle, rows[i].Orgs[0]}, nil
		}))
	if err == nil {
		_, err = db.Exec(ctx, "vacuum analyze shared")
	}
	return err
}

func openSearchArena(ctx context.Context, s *session) (*arena, error) {
	node, stop, err := startNode(ctx)
	if err != nil {
		return nil, err
	}
	rows := hardRows(s.seed, s.users/10)
	a, _, err := s.recordsArena(rows, world.FromFile(rows)+", engine: opensearch")
	a.keys, a.stop = a.keys+fmt.Sprintf("opensearch: {url: %q, replicas: 0}\n", node), stop
	config, configErr := s.Config(a.keys)
	if err := errors.Join(err, configErr, rows.WriteFile(s.Dir)); err != nil {
		return a, err
	}
	if _, err := peakMemory(exec.CommandContext(ctx, s.Dowser, "sync", "--once", "--config", config)); err != nil {
		return a, err
	}
	_, err = settledSize(ctx, s.jsonServer(node))
	return a, err
}

// httpArena has an API with 16 workers, each of which a search of the noisy subject's own organization holds for 200 ms.
func httpArena(_ context.Context, s *session) (*arena, error) {
	rows := hardRows(s.seed, 0)
	replies := map[string][]byte{}
	for _, org := range []string{"quiet", "noisy"} {
		var found []map[string]string
		for _, row := range rows.Rows[:50] {
			found = append(found, map[string]string{"id": row.ID, "title": row.Title, "subtitle": row.Subtitle, "org_ids": org})
		}
		replies[org], _ = json.Marshal(found) // strings always encode
	}
	workers := make(chan struct{}, 16)
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		workers <- struct{}{}
		defer func() { <-workers }()
		if strings.HasSuffix(r.URL.RawQuery, "noisy") {
			time.Sleep(200 * time.Millisecond)
		}
		reply, known := replies[r.URL.Path[1:]]
		if !known { // Dowser's probe asks for a subject that does not exist.
			reply = []byte("[]")
		}
		_, _ = w.Write(reply) // Dowser may have hung up
	}))
	a, r, err := s.recordsArena(rows, fmt.Sprintf(`http: {url: "%s/{sub}?q={q}&orgs={scope}", token: none}`, source.URL))
	a.stop = source.Close
	a.noises = slices.Concat(bothWays("searches that take the API 200 ms", getSearch, "invoice", r.noisy),
		bothWays("the same in 5,000 organizations", getSearch, "invoice", r.wide))
	return a, err
}

// docsArena has a page of ten sections for every 200 users, in words of Zipf-distributed frequency, and one page 400 times as long.
func docsArena(_ context.Context, s *session) (*arena, error) {
	random := rand.New(rand.NewPCG(s.seed, 0))
	vocabulary := make([]string, 20_000)
	for i := range vocabulary {
		for range 4 + min(i/50, random.IntN(6)) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	frequency := rand.NewZipf(random, 1.01, 2, uint64(len(vocabulary)-1))
	words := func(count int) string {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = vocabulary[frequency.Uint64()]
		}
		return strings.Join(picked, " ")
	}
	r, err := s.rivals()
	dir := filepath.Join(s.Dir, "manual")
	err = errors.Join(err, os.MkdirAll(dir, 0o700))
	a := &arena{keys: "docs: {sources: [{path: manual, url: 'https://docs.example/'}]}\n"}
	write := func(name string, sections int) {
		title := words(2)
		page := []byte("# " + title + "\n")
		for range sections {
			page = fmt.Appendf(page, "\n## %s\n\n%s.\n", words(3), words(80))
		}
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name+".md"), page, 0o600))
		a.quiet = append(a.quiet, searchDocs.overREST(title, r.quiet), searchDocs.overMCP(title, r.quiet))
	}
	for page := range s.users / 200 {
		write(strconv.Itoa(page), 10)
	}
	write("long", 4000)

	const long = "https://docs.example/long"
	a.noises = slices.Concat(
		bothWays("the 40 commonest words", searchDocs, strings.Join(vocabulary[:40], " "), r.noisy),
		bothWays("reads of the long page", readDocs, long, r.noisy),
		[]noise{{"`fetch` of the long page, MCP", load.Post("/mcp/research", r.noisy, toolCall("fetch", "id", long)), 1}})
	return a, err
}
