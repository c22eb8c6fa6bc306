package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// upstream is one of the company's own APIs, which a test can break.
type upstream struct {
	url   string
	calls atomic.Int32
	fault atomic.Pointer[http.HandlerFunc]
}

func startUpstream(t *testing.T, answer func(*http.Request) any) *upstream {
	t.Helper()
	u := new(upstream)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.calls.Add(1)
		if fault := u.fault.Load(); fault != nil {
			(*fault)(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(answer(r))
	}))
	t.Cleanup(listening.Close)
	u.url = listening.URL
	return u
}

// upstreamFaults echo the request wherever they can, as careless servers do.
var upstreamFaults = map[string]http.HandlerFunc{
	"hangs": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	"answers 500": func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint(r.URL, r.Header), http.StatusInternalServerError)
	},
	"sends rubbish": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<html>", r.URL, r.Header) },
	"redirects": func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/moved"+r.RequestURI, http.StatusFound)
	},
	"dies half way": func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data": [{"id": 1, "code": "ZIRCON-1", "org_id": "A", "role": "admin"}]}`)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	},
}

// throughEachFault calls check while the API fails in each way, and waits for recovered after each.
func (u *upstream) throughEachFault(t *testing.T, check func(), recovered func() bool) {
	t.Helper()
	for name, fault := range upstreamFaults {
		t.Log("the API", name)
		u.fault.Store(&fault)
		check()
		u.fault.Store(nil)
		eventually(t, "the source recovers", recovered)
	}
}

type apiPerson struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Org   string `json:"org,omitempty"`
	Notes string `json:"notes"`
}

// findPeople is an API's search. It matches a column that Dowser does not search, and ranks nothing.
func findPeople(r *http.Request, visible func(apiPerson) bool) any {
	people := []apiPerson{
		{"hidden", "ops@fern.example", "A", "assists mira"}, {"late", "samira@fern.example", "A", ""},
		{"plus", "mira+ops@fern.example", "A", ""}, {"plain", "mira@fern.example", "A", ""},
		{"other", "mira@kiln.example", "B", ""}, {"orphan", "mira@nowhere.example", "", ""},
	}
	return claims{"data": slices.DeleteFunc(people, func(p apiPerson) bool {
		return !visible(p) || !strings.Contains(p.Email+" "+p.Notes, r.FormValue("q"))
	})}
}

func TestHTTPSourceCredentials(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	token := p.token(claims{"sub": "auth0|u1"})
	api := startUpstream(t, func(r *http.Request) any {
		if r.URL.Path == "/token" && r.PostFormValue("subject_token") == token {
			return claims{"access_token": "exchanged", "token_type": "Bearer", "expires_in": 600}
		}
		got := r.Header.Get("Authorization") + r.Header.Get("X-Key") + r.Header.Get("X-User")
		want := map[string]string{"/forward": "Bearer " + token, "/exchange": "Bearer exchanged", "/service": "k3yauth0|u1"}[r.URL.Path]
		return findPeople(r, func(p apiPerson) bool { return got == want && p.Org == "A" })
	})
	p.setenv("API", api.url)
	p.setenv("KEY", "k3y")
	config := trustIssuer + "categories:\n"
	credentials := map[string]string{
		"forward":  `token: forward`,
		"exchange": `token: {exchange: {url: "${API}/token", client_id: dowser, client_secret: s, audience: api}}`,
		"service":  `token: none, headers: {X-Key: "${KEY}", X-User: "{sub}"}`,
	}
	for name, credential := range credentials {
		config += fmt.Sprintf(`  - {name: %s, allow: "true", scope: source, fields: {id: id, title: email},
     http: {url: "${API}/%[1]s?q={q}&limit={limit}", rows: /data, timeout: 30s, %s}}
`, name, credential)
	}
	p.write("dowser.yaml", config)
	s := p.serve()

	for name := range credentials {
		same(t, ids(s.search(token, "mira", name).Results), []string{name + "/plus", name + "/plain", name + "/late", name + "/hidden"})
		same(t, ids(s.search(token, "mira+ops@fern.example", name).Results), []string{name + "/plus"})
	}
	lacks(t, s.get("/api/search?q=mira", token).body, "assists")
	contains(t, p.run("search", "--claims", `{"sub": "u1"}`, "--category", "forward", "mira").stderr, "needs a real token")
}

func TestHTTPSourceScope(t *testing.T) {
	t.Parallel()
	var sent atomic.Value
	api := startUpstream(t, func(r *http.Request) any {
		sent.Store(r.FormValue("orgs"))
		return findPeople(r, func(apiPerson) bool { return true }) // It forgets to filter.
	})
	p := newProject(t)
	p.setenv("API", api.url)
	p.write("dowser.yaml", trustIssuer+`caller: {orgs: claims.orgs, staff: claims.staff}
categories:
  - name: users
    allow: "true"
    scope: {field: org, to: caller.orgs, unless: caller.staff}
    fields: {id: id, title: email}
    http: {url: "${API}/people?q={q}&orgs={scope}", rows: /data, token: none, timeout: 30s}
`)
	s := p.serve()

	same(t, ids(s.search(p.token(claims{"sub": "u1", "orgs": []string{"C", "B"}}), "mira@", "").Results), []string{"users/other"})
	same(t, sent.Load(), "B,C")
	same(t, len(s.search(p.token(claims{"sub": "s1", "staff": true, "orgs": "B"}), "mira@", "").Results), 4)
	same(t, sent.Load(), "")

	before := api.calls.Load()
	same(t, s.search(p.token(claims{"sub": "u2", "orgs": []string{""}}), "mira@", ""), answer{Searched: []string{"users"}})
	same(t, api.calls.Load(), before)
}

func TestAFailingHTTPSourceCostsOnlyItsCategory(t *testing.T) {
	t.Parallel()
	api := startUpstream(t, func(*http.Request) any { return claims{"data": []claims{{"id": 1, "code": "ZIRCON-1"}}} })
	p := newProject(t)
	p.setenv("API", api.url)
	p.write("users.csv", "id,name\n1,Zircon Admin\n")
	p.write("dowser.yaml", trustIssuer+`rate_limit: 0
categories:
  - {name: users, allow: "true", scope: none, fields: {id: id, title: name}, file: users.csv}
  - name: vouchers
    allow: "true"
    scope: source
    fields: {id: id, title: code}
    http: {url: "${API}/vouchers?q={q}", rows: /data, token: forward, timeout: 500ms}
`)
	s, token := p.serve(), p.token(claims{"sub": "u1"})

	api.throughEachFault(t, func() {
		got := s.search(token, "zircon", "")
		same(t, [][]string{ids(got.Results), got.Searched, got.Failed}, [][]string{{"users/1"}, {"users"}, {"vouchers"}})
	}, func() bool { return len(s.searchREST(token, "zircon", "").Results) == 2 })

	log := s.stop().stderr
	contains(t, log, "vouchers", "answered 500")
	lacks(t, log, "zircon", token)
}
