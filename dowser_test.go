package dowser_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser"
	"github.com/dowser-search/dowser/internal/auth/issuer"
)

const config = `
auth: [{issuer: %q, audience: test, require: '!has(claims.banned)'}]
caller: {orgs: claims.org_ids, store_id: "claims.org_ids[0]"}
docs: {sources: [{path: docs, url: "https://docs.example/"}]}
categories:
  - name: users
    allow: "true"
    scope: {field: org, to: caller.orgs}
    fields: {id: id, title: name, metadata: [org]}
    url: https://console.example/{id}
    file: users.csv
  - {name: vouchers, allow: "true", scope: none, fields: {id: id, title: code}, file: never-exported.csv}
`

var member = dowser.Caller{Claims: map[string]any{"sub": "u1", "org_ids": []int64{9007199254740993}}}

// open returns a service, and a token that stands for member.
func open(t *testing.T, moreConfig string) (*dowser.Service, string) {
	t.Helper()
	provider, stop, err := issuer.Start()
	must(t, err)
	t.Cleanup(stop)
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "docs"), 0o755))
	users := "id,name,org\ntypo,Samual <b>,9007199254740993\nother,Samuel,9007199254740992\n"
	for i := range 11 {
		users += fmt.Sprintf("%d,Samira %d,9007199254740993\n", i, i)
	}
	for name, text := range map[string]string{
		"dowser.yaml": fmt.Sprintf(config, provider.URL) + moreConfig, "users.csv": users, "docs/a.md": "# Refunds\n\nChoose <Refund>.\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	service, err := dowser.Open(t.Context(), filepath.Join(dir, "dowser.yaml"), &dowser.Options{Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(service.Close)
	token, err := provider.Token("test", time.Hour, member.Claims)
	must(t, err)
	return service, token
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get(handler http.Handler, path, token string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil)
	r.Header.Set("Authorization", "Bearer "+token)
	handler.ServeHTTP(w, r)
	return w
}

func TestFilterAndReadRecord(t *testing.T) {
	service, token := open(t, `  - {name: notes, allow: "true", scope: {field: org, to: caller.orgs}, file: users.csv,
     fields: {id: id, title: id, text: [name], filters: [{field: id, values: [typo, other]}]}}`)
	found, err := service.Search(t.Context(), member, dowser.Query{Text: "sam", Filter: map[string][]string{"id": {"typo", "other"}}})
	must(t, err)
	if last := found.Results[len(found.Results)-1]; len(found.Results) != 11 || last.Snippet != "Samual <b>" || !cmp.Equal(found.Unfiltered, []string{"users"}) {
		t.Errorf("got %+v", found)
	}
	_, err = service.Search(t.Context(), member, dowser.Query{Text: "sam", Filter: map[string][]string{"id": {"1"}}})
	if refusal, ok := errors.AsType[*dowser.Error](err); !ok || !cmp.Equal(refusal.AllowedValues, []string{"typo", "other"}) {
		t.Errorf("a value outside the filter's gave %#v", err)
	}

	record, err := service.ReadRecord(t.Context(), member, "notes", "typo", 0)
	must(t, err)
	var served dowser.FullRecord
	must(t, json.Unmarshal(get(service.Handler(), "/api/records/read?type=notes&id=typo", token).Body.Bytes(), &served))
	if record.Text["name"] != "Samual <b>" || !cmp.Equal(record, &served) {
		t.Errorf("got %+v, and the handler gives %+v", record, served)
	}
	_, err = service.ReadRecord(t.Context(), member, "notes", "other", 0)
	if refusal, ok := errors.AsType[*dowser.Error](err); !ok || refusal.Code != "not_found" {
		t.Errorf("another organization's record gave %v", err)
	}
}

func TestAnswersAreThoseOfTheHandler(t *testing.T) {
	service, token := open(t, "")
	decode := func(encoded []byte) (object map[string]any) {
		must(t, json.Unmarshal(encoded, &object))
		delete(object, "request_id")
		return object
	}
	compare := func(path string, answer any, err error) {
		t.Helper()
		must(t, err)
		encoded, err := json.Marshal(answer)
		must(t, err)
		if diff := cmp.Diff(decode(get(service.Handler(), path, token).Body.Bytes()), decode(encoded)); diff != "" {
			t.Errorf("%s (-handler +call)\n%s", path, diff)
		}
	}
	for _, caller := range []dowser.Caller{member, {Token: token}, {Claims: map[string]any{"sub": "u1", "org_ids": []any{json.Number("9007199254740993")}, "iat": 1.8e9}}} {
		for _, text := range []string{"sam", "samuel", "s", "nobody"} {
			found, err := service.Search(t.Context(), caller, dowser.Query{Text: text})
			compare("/api/search?q="+text, found, err)
		}
		sections, err := service.SearchDocs(t.Context(), caller, dowser.DocsQuery{Text: "refund"})
		compare("/api/docs/search?query=refund", sections, err)
		page, err := service.ReadDocs(t.Context(), caller, sections.Results[0].URL, 1)
		compare("/api/docs/read?url="+sections.Results[0].URL, page, err)
	}
}

func TestAnAnswerIsScopedAndOwned(t *testing.T) {
	service, _ := open(t, "")
	found, err := service.Search(t.Context(), member, dowser.Query{Text: "samuel"})
	must(t, err)
	_, err = service.Search(t.Context(), member, dowser.Query{Text: "samira"})
	must(t, err)
	if len(found.Results) != 0 || len(found.CloseMatches) != 1 || found.CloseMatches[0].ID != "typo" {
		t.Errorf("got %+v", found)
	}
	if !errors.Is(found.Causes["vouchers"], os.ErrNotExist) || !errors.Is(service.Health(), os.ErrNotExist) {
		t.Errorf("the missing file is told as %v and %v", found.Causes, service.Health())
	}
	if page := get(service.StatusHandler(), "/", "").Body.String(); !strings.Contains(page, "never-exported.csv") {
		t.Errorf("the status page is %s", page)
	}
}

func TestRefusals(t *testing.T) {
	service, _ := open(t, "rate_limit: 0.001")
	search := func(caller dowser.Caller) error {
		_, err := service.Search(t.Context(), caller, dowser.Query{Text: "sam"})
		return err
	}
	_, nobodyReads := service.SearchDocs(t.Context(), dowser.Caller{}, dowser.DocsQuery{Text: "refund"})
	_, empty := service.SearchDocs(t.Context(), member, dowser.DocsQuery{})
	for i, c := range []struct {
		err  error
		code string
	}{
		{search(dowser.Caller{}), "forbidden"},
		{nobodyReads, "forbidden"},
		{search(dowser.Caller{Token: "forged"}), "invalid_token"},
		{search(dowser.Caller{Claims: map[string]any{}}), "invalid_token"},
		{search(dowser.Caller{Claims: map[string]any{"sub": "u2", "banned": true}}), "invalid_token"},
		{search(dowser.Caller{Claims: map[string]any{"sub": "u2", "iss": "https://stranger.example/"}}), "invalid_token"},
		{search(dowser.Caller{Claims: map[string]any{"sub": "u2", "org_ids": []any{float64(9007199254740993)}}}), "invalid_token"},
		{search(dowser.Caller{Claims: map[string]any{"sub": "u2", "org_ids": []string{"a\xfe"}}}), "invalid_token"},
		{empty, "validation_failed"},
		{search(member), "rate_limited"},
	} {
		if refusal, ok := errors.AsType[*dowser.Error](c.err); !ok || refusal.Code != c.code {
			t.Errorf("case %d: got %v, want %s", i, c.err, c.code)
		}
	}
}

func TestToolsAreClosedUntilTheHostSaysWhoCalls(t *testing.T) {
	service, _ := open(t, "")
	server := mcp.NewServer(&mcp.Implementation{Name: "host"}, nil)
	service.AddTools(server, dowser.ToolOptions{})
	for prefix, err := range map[string]error{"member_": nil, "broken_": &dowser.Error{Detail: "a private cause"}} {
		service.AddTools(server, dowser.ToolOptions{Prefix: prefix, Caller: func(context.Context, *mcp.CallToolRequest) (dowser.Caller, error) {
			return member, err
		}})
	}
	service.AddTools(server, dowser.ToolOptions{Prefix: "panicking_", Caller: func(context.Context, *mcp.CallToolRequest) (dowser.Caller, error) {
		panic("a private bug")
	}})
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), theirs, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), ours, nil)
	must(t, err)
	defer session.Close()

	for name, finds := range map[string]bool{"get_search": false, "broken_get_search": false, "panicking_get_search": false, "member_get_search": true} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: map[string]any{"q": "samira"}})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError == finds || strings.Contains(text, "Samira") != finds || strings.Contains(text, "private") {
			t.Errorf("%s gave %s", name, text)
		}
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		if tool.Name == "member_read_docs" && !strings.Contains(tool.Description, " member_search_docs ") {
			t.Errorf("%s names a tool that is not there: %s", tool.Name, tool.Description)
		}
	}
}

func TestAClosedServiceAnswersNothing(t *testing.T) {
	service, token := open(t, "")
	service.Close()
	_, err := service.Search(t.Context(), member, dowser.Query{Text: "sam"})
	status := get(service.Handler(), "/api/search?q=sam", token).Code
	if !errors.Is(err, dowser.ErrClosed) || !errors.Is(service.Health(), dowser.ErrClosed) || status != http.StatusServiceUnavailable {
		t.Errorf("got %v, %v and %d", err, service.Health(), status)
	}
}

func TestNothingProcessWideChanges(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(123))
	logger := slog.Default()
	service, _ := open(t, "")
	_, err := service.Search(t.Context(), member, dowser.Query{Text: "sam"})
	must(t, err)
	runtime.GC()
	if percent := debug.SetGCPercent(123); percent != 123 || slog.Default() != logger {
		t.Errorf("the collector runs at %d%%, or the default logger was replaced", percent)
	}
	for _, path := range []string{"/debug/pprof/", "/debug/vars", "/metrics"} {
		if status := get(http.DefaultServeMux, path, "").Code; status != http.StatusNotFound {
			t.Errorf("http.DefaultServeMux answers %s with %d", path, status)
		}
	}
}
