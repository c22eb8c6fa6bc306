package outbound_test

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/outbound"
)

const caller = "private-token"

func serve(t testing.TB, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// FuzzValuesStayText checks that a server reads back exactly the value, or is not asked.
func FuzzValuesStayText(f *testing.F) {
	for _, seed := range []string{"mira+ops@fern.example", "a b&limit=9#x", "%2F?", "a/b", "林小雨", "{q}", `x\`, "..", "a/../b", "a\r\nX-Staff: 1", " u1", ""} {
		f.Add(seed)
	}
	address := serve(f, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%q %q %q %d", r.URL.Path, r.URL.Query()["q"], r.Header["X-Q"], len(r.URL.Query()))
	})
	e := outbound.New(outbound.Options{URL: address + "/people/{q}/find?q={q}&limit=5", Headers: map[string]string{"X-Q": "{q}"}})
	f.Fuzz(func(t *testing.T, value string) {
		got, err := e.Get(t.Context(), caller, outbound.Values{"q": {value}})
		if err != nil && strings.Contains(err.Error(), "cannot be sent safely") {
			return
		}
		if want := fmt.Sprintf("%q [%q] [%[2]q] 2", "/people/"+value+"/find", value); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
}

func TestValuesThatCannotStayText(t *testing.T) {
	address := serve(t, func(http.ResponseWriter, *http.Request) {})
	inPath, inQuery := outbound.Options{URL: address + "/{v}"}, outbound.Options{URL: address + "?v={v}"}
	inHeader := outbound.Options{URL: address, Headers: map[string]string{"X-V": "{v}"}}
	for _, c := range []struct {
		cfg   outbound.Options
		value string
		sent  bool
	}{
		{inPath, "..", false}, {inPath, `a\..\b`, false}, {inPath, "", false}, {inPath, "a..b/c", true},
		{inQuery, "..", true}, {inQuery, "a\nb", true}, {inQuery, "", false},
		{inHeader, "a\nb", false}, {inHeader, "u1 ", false}, {inHeader, "auth0|Zoë", true},
	} {
		if _, err := outbound.New(c.cfg).Get(t.Context(), caller, outbound.Values{"v": {c.value}}); (err == nil) != c.sent {
			t.Errorf("%q in %+v: got %v", c.value, c.cfg, err)
		}
	}
}

func TestCredentials(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Authorization")) })
	var exchanges atomic.Int32
	exchange := func(secret, reply string) outbound.Options {
		at := serve(t, func(w http.ResponseWriter, r *http.Request) {
			exchanges.Add(1)
			if _, password, _ := r.BasicAuth(); password != "right" || r.PostFormValue("subject_token") != caller ||
				r.PostFormValue("audience") != "api" || r.PostFormValue("grant_type") != "urn:ietf:params:oauth:grant-type:token-exchange" {
				w.WriteHeader(http.StatusBadRequest)
			}
			fmt.Fprint(w, reply)
		})
		return outbound.Options{Exchange: &outbound.Exchange{Client: outbound.OAuthClient{URL: at, ID: "dowser", Secret: secret}, Audience: "api"}}
	}
	for _, c := range []struct {
		opts      outbound.Options
		want      string
		exchanges int32
	}{
		{outbound.Options{}, "<nil>", 0},
		{outbound.Options{ForwardToken: true}, "Bearer private-token<nil>", 0},
		{exchange("right", `{"access_token": "other", "expires_in": 300}`), "Bearer other<nil>", 1},
		{exchange("right", `{"access_token": "brief", "expires_in": 0}`), "Bearer brief<nil>", 2},
		{exchange("right", `{}`), "token exchange: the answer has no access_token", 2},
		{exchange("wrong", `{"access_token": "other"}`), "token exchange: 127.0.0.1", 2},
	} {
		c.opts.URL = address
		e := outbound.New(c.opts)
		exchanges.Store(0)
		for range 2 {
			if got, err := e.Get(t.Context(), caller, nil); !strings.HasPrefix(fmt.Sprintf("%s%v", got, err), c.want) {
				t.Errorf("got %q, %v; want %s", got, err, c.want)
			}
		}
		if _, err := e.Get(t.Context(), "", nil); errors.Is(err, outbound.ErrNeedsToken) == (c.want == "<nil>") {
			t.Errorf("%s, with claims alone: got %v", c.want, err)
		}
		if exchanges.Load() != c.exchanges {
			t.Errorf("%s: %d exchanges, want %d", c.want, exchanges.Load(), c.exchanges)
		}
	}
}

func TestFailuresNameTheCauseAndNothingPrivate(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	raw := func(reply func(*http.Request) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, reply(r))
			_ = conn.Close()
		}
	}
	for want, handler := range map[string]http.HandlerFunc{
		"answered 500": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.String(), http.StatusInternalServerError)
		},
		"redirect is not followed": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere+r.RequestURI, http.StatusTemporaryRedirect)
		},
		"over 8 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			_, _ = io.WriteString(zipped, strings.Repeat(" ", 9<<20))
			_ = zipped.Close()
		},
		"deadline exceeded":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"broke off":             raw(func(*http.Request) string { return "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n[" }),
		"connection was closed": raw(func(*http.Request) string { return "" }),
		"not valid HTTP":        raw(func(r *http.Request) string { return r.RequestURI + "\r\n\r\n" }),
	} {
		timeout := time.Minute
		if want == "deadline exceeded" {
			timeout = 50 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		e := outbound.New(outbound.Options{URL: serve(t, handler) + "/{q}?key=private-key&q={q}", ForwardToken: true})
		_, err := e.Get(ctx, caller, outbound.Values{"q": {"private-name"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("got %v, want %q", err, want)
		}
		cancel()
	}
}

func TestProbe(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	e := outbound.New(outbound.Options{URL: server.URL + "/{q}?key=private", ForwardToken: true})
	if err := e.Probe(t.Context(), nil); err != nil {
		t.Error(err)
	}
	server.Close()
	if err := e.Probe(t.Context(), nil); err == nil || strings.Contains(err.Error(), "private") {
		t.Errorf("got %v", err)
	}
}
