package opensearch

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

// A fault stands between Dowser and the real node. Pass sends a body on and returns the reply's.
type fault func(r *http.Request, body []byte, pass func([]byte) []byte) (status int, reply []byte)

func behind(t *testing.T, cfg Options, f fault) Options {
	t.Helper()
	proxy := httptest.NewServer(proxyTo(t, cfg.URL, f))
	t.Cleanup(proxy.Close)
	cfg.URL = proxy.URL
	return cfg
}

// proxyTo passes a request on untouched where the fault returns no status.
func proxyTo(t *testing.T, node string, f fault) http.HandlerFunc {
	t.Helper()
	target, err := url.Parse(node)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	return func(w http.ResponseWriter, r *http.Request) {
		forward := func(w http.ResponseWriter, body []byte) {
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			proxy.ServeHTTP(w, r)
		}
		body, _ := io.ReadAll(r.Body)
		status, reply := f(r, body, func(body []byte) []byte {
			recorder := httptest.NewRecorder()
			forward(recorder, body)
			return recorder.Body.Bytes()
		})
		if status == 0 {
			forward(w, body)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}
}

func isBulk(r *http.Request) bool   { return strings.HasSuffix(r.URL.Path, "/_bulk") }
func isSearch(r *http.Request) bool { return r.URL.Path == "/_msearch" }

func TestAnIncompleteReplyIsAFailure(t *testing.T) {
	cfg := newConfig(t)
	newRig(t, cfg, suiteCategory()).load(people("Sam", 3))
	for name, edit := range map[string][2]string{
		"a timeout":            {`"timed_out":false`, `"timed_out":true`},
		"a failed shard":       {`"failed":0`, `"failed":1`},
		"an unassigned shard":  {`"total":1`, `"total":2`},
		"a rejected search":    {`"status":200`, `"status":429,"error":{"type":"rejected","reason":"for sam"}`},
		"a search left out":    {`"responses":[`, `"responses":[],"others":[`},
		"a reply cut short":    {`"status":200}]}`, ``},
		"a document not ours":  {`"row":["`, `"row":["////`},
		"a page from a portal": {`{"responses"`, `<html>`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, behind(t, cfg, func(_ *http.Request, body []byte, pass func([]byte) []byte) (int, []byte) {
				return http.StatusOK, bytes.ReplaceAll(pass(body), []byte(edit[0]), []byte(edit[1]))
			}), suiteCategory())
			answer, err := backendtest.Ask(r.backend, backendtest.Staff, "sam")
			if err == nil || strings.Contains(err.Error(), "sam") {
				t.Errorf("got %q and %v, want an error that does not quote the query", backendtest.Summary(answer), err)
			}
		})
	}
}

func TestAllCategoriesShareARoundTripAndFailAlone(t *testing.T) {
	var trips atomic.Int32
	cfg := behind(t, newConfig(t), func(r *http.Request, _ []byte, _ func([]byte) []byte) (int, []byte) {
		if isSearch(r) {
			trips.Add(1)
		}
		return 0, nil
	})
	var categories []Category
	var searches []*records.Search
	for _, name := range []string{"Staff", "staff", "never synced"} {
		category := suiteCategory()
		category.Name = name
		categories = append(categories, category)
		searches = append(searches, &records.Search{Category: name, Query: records.NewQuery("sam"), Scope: &backendtest.Staff})
	}
	r := newRig(t, cfg, categories[0])
	r.load(people("Sam", 11))
	newRig(t, cfg, categories[1]).load(append(people("Sam", 11), backendtest.Row{ID: "exact", Name: "Sam"}))
	backend := r.Backend(categories)

	r.must(errors.Join(backend.SearchBatch(t.Context(), searches[:2])...))
	if trips.Load() != 1 || searches[0].Lists("exact") || !searches[1].Lists("exact") {
		t.Errorf("%d round trips gave %v and %v", trips.Load(), searches[0].Answer, searches[1].Answer)
	}
	if errs := backend.SearchBatch(t.Context(), searches); errs[0] != nil || errs[1] != nil || !errors.Is(errs[2], errNotSynced) {
		t.Errorf("got %v, want only the last to fail", errs)
	}
}

// refuseItems answers for every other document of a bulk request, which the node never sees.
func refuseItems(body []byte, pass func([]byte) []byte, refusal string) []byte {
	lines := bytes.SplitAfter(body, []byte("\n"))
	var passed []byte
	for i := 2; i+1 < len(lines); i += 4 {
		passed = append(append(passed, lines[i]...), lines[i+1]...)
	}
	var reply struct{ Items []json.RawMessage }
	_ = json.Unmarshal(pass(passed), &reply)
	var items []string
	for i := range len(lines) / 2 {
		if i%2 == 0 {
			items = append(items, `{"index":`+refusal+`}`)
		} else {
			items = append(items, string(reply.Items[i/2]))
		}
	}
	return []byte(`{"items":` + jsonArray(items) + `}`)
}

func TestABusyClusterLosesNothing(t *testing.T) {
	var bulks atomic.Int32
	r := newRig(t, behind(t, newConfig(t), func(r *http.Request, body []byte, pass func([]byte) []byte) (int, []byte) {
		if !isBulk(r) {
			return 0, nil
		}
		switch bulks.Add(1) {
		case 1:
			return http.StatusTooManyRequests, nil
		case 2, 3:
			return http.StatusOK, refuseItems(body, pass, `{"status":429,"error":{"type":"rejected_execution_exception"}}`)
		}
		return 0, nil
	}), suiteCategory())
	r.load(people("Sam", 9))
	r.expect("sam", "0 1 2 3 4 5 6 7 8")
}

func TestARefusedItemFailsTheRebuild(t *testing.T) {
	cfg := newConfig(t)
	newRig(t, cfg, suiteCategory()).load(people("Old", 2))
	cfg.Shards = 2
	r := newRig(t, behind(t, cfg, func(r *http.Request, body []byte, pass func([]byte) []byte) (int, []byte) {
		if !isBulk(r) {
			return 0, nil
		}
		return http.StatusOK, refuseItems(body, pass, `{"status":400,"error":{"type":"mapper_parsing_exception","reason":"no good"}}`)
	}), suiteCategory())
	if err := r.store.Replace(t.Context(), backendtest.Read(people("New", 4))); err == nil || !strings.Contains(err.Error(), "no good") {
		t.Errorf("got %v, want the item's error", err)
	}
	r.expect("old", "0 1")
	r.onlyIndex()
}

func TestTLSAndBasicAuthentication(t *testing.T) {
	cfg := newConfig(t)
	proxy := httptest.NewTLSServer(proxyTo(t, cfg.URL, func(r *http.Request, _ []byte, _ func([]byte) []byte) (int, []byte) {
		if user, password, _ := r.BasicAuth(); user != "dowser" || password != "s3cret" {
			return http.StatusUnauthorized, []byte("Unauthorized")
		}
		return 0, nil
	}))
	defer proxy.Close()
	cfg.URL, cfg.Username, cfg.Password, cfg.CAFile = proxy.URL, "dowser", "s3cret", filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(cfg.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, cfg, suiteCategory())
	r.load(people("Sam", 1))
	r.expect("sam", "0")

	untrusted, mistaken := cfg, cfg
	untrusted.CAFile, mistaken.Password = "", "s3cret!"
	for cause, cfg := range map[string]Options{"certificate": untrusted, "401": mistaken} {
		err := newRig(t, cfg, suiteCategory()).store.Replace(t.Context(), backendtest.Read(nil))
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q and no password", err, cause)
		}
	}
}
