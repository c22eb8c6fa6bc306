package server

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// discard is a ResponseWriter that costs next to nothing.
type discard struct {
	header http.Header
	status int
}

func (w *discard) Header() http.Header       { return w.header }
func (w *discard) WriteHeader(status int)    { w.status = status }
func (*discard) Write(p []byte) (int, error) { return len(p), nil }

// BenchmarkRoute measures all that lies between net/http and an index, with a known token and the rate limit on.
func BenchmarkRoute(b *testing.B) {
	s, token, _ := newFixedServer(b, io.Discard, false)
	for _, c := range []struct{ name, method, path, body string }{
		{"search", http.MethodGet, "/api/search?q=marta+lind", ""},
		{"search-post", http.MethodPost, "/api/search", `{"q":"marta lind"}`},
		{"docs", http.MethodGet, "/api/docs/search?query=retry+writes", ""},
		{"mcp-search", http.MethodPost, "/mcp", toolCall("get_search", `{"q":"marta lind"}`)},
		{"mcp-docs", http.MethodPost, "/mcp", toolCall("search_docs", `{"query":"retry writes"}`)},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, w, body := newRequest(c.method, c.path, token, c.body), &discard{header: http.Header{}}, new(strings.Reader)
			r.Body = io.NopCloser(body)
			b.ReportAllocs()
			for b.Loop() {
				body.Reset(c.body)
				clear(w.header)
				if s.ServeHTTP(w, r); w.status != http.StatusOK {
					b.Fatalf("status %d", w.status)
				}
			}
		})
	}
}
