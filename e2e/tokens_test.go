package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/auth/issuer"
)

const openToAnyToken = `rate_limit: 0
categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name}, file: users.csv}]
`

func newTokenProject(t *testing.T, config string) *project {
	t.Helper()
	p := newProject(t)
	p.write("users.csv", "id,name\n1,Sam Tern\n")
	p.write("dowser.yaml", config+openToAnyToken)
	return p
}

// withHS256 signs a token's claims again, with a secret.
func withHS256(token, secret string) string {
	signed := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"HS256"}`)) + "." + strings.Split(token, ".")[1]
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(signed))
	return signed + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func TestBadTokensAreRefusedOnEveryProtectedRoute(t *testing.T) {
	t.Parallel()
	p, stranger := newTokenProject(t, trustIssuer+`docs: {sources: [{path: docs, url: "https://docs.example/"}]}`+"\n"), newProject(t)
	p.write("docs/tern.md", "# Tern\n\nAbout the Tern plan.\n")
	s := p.serve()
	good := p.token(claims{"sub": "u1"})
	publicKeys := request(t, http.MethodGet, p.issuer.URL+"/jwks.json", "", "").body

	tool := func(name, args string) string {
		return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "` + name + `", "arguments": ` + args + `}}`
	}
	routes := []struct{ path, body string }{
		{"/api/search?q=tern", ""},
		{"/api/search", `{"q": "tern"}`},
		{"/api/docs/search?query=tern", ""},
		{"/api/docs/search", `{"query": "tern"}`},
		{"/api/docs/read?url=https://docs.example/tern", ""},
		{"/mcp", tool("get_search", `{"q": "tern"}`)},
		{"/mcp/docs", tool("search_docs", `{"query": "tern"}`)},
		{"/mcp/research", tool("search", `{"query": "tern"}`)},
	}
	call := func(path, body, token string) reply {
		if body == "" {
			return s.get(path, token)
		}
		return s.post(path, token, body, "Accept", "application/json, text/event-stream")
	}
	for _, route := range routes {
		contains(t, call(route.path, route.body, good).body, "Tern")
	}

	for _, bad := range []struct{ name, token, check string }{
		{"expired", p.token(claims{"sub": "u1", "exp": time.Now().Unix() - 1}), "has expired"},
		{"no expiry", p.token(claims{"sub": "u1", "exp": nil}), "no expiry"},
		{"early", p.token(claims{"sub": "u1", "nbf": time.Now().Add(time.Hour / 2).Unix()}), "not valid yet"},
		{"other audience", p.token(claims{"sub": "u1", "aud": "another"}), "audience"},
		{"other issuer", stranger.token(claims{"sub": "u1"}), "not a trusted one"},
		{"other key", stranger.token(claims{"sub": "u1", "iss": p.issuer.URL}), "does not publish"},
		{"unsigned", base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(good, ".")[1] + ".", "unsigned"},
		{"algorithm swapped", withHS256(good, publicKeys), "kind of key"},
		{"no subject", p.token(nil), "no subject"},
	} {
		for _, route := range routes {
			got := call(route.path, route.body, bad.token)
			if got.status != http.StatusUnauthorized {
				t.Errorf("%s on %s: status %d", bad.name, route.path, got.status)
			}
			contains(t, got.header.Get("WWW-Authenticate"), `error="invalid_token"`, "resource_metadata=")
			lacks(t, got.body, "Tern", bad.token)
		}
		s.await(bad.check)
		lacks(t, s.log(), bad.token)
	}
}

func TestATokenStopsWorkingWhenItExpires(t *testing.T) {
	t.Parallel()
	p := newTokenProject(t, trustIssuer)
	s := p.serve()
	var token string
	var expiry time.Time
	eventually(t, "a brief token is accepted", func() bool {
		expiry = time.Now().Add(2 * time.Second).Truncate(time.Second)
		token = p.token(claims{"sub": "u1", "exp": expiry.Unix()})
		return s.get("/api/search?q=sam", token).status == http.StatusOK
	})
	time.Sleep(time.Until(expiry))
	same(t, s.get("/api/search?q=sam", token).status, http.StatusUnauthorized)
}

func TestAProviderThatComesGoesAndRotates(t *testing.T) {
	t.Parallel()
	front := startUpstream(t, nil)
	provider, err := issuer.New(front.url)
	must(t, err)
	up, down := http.HandlerFunc(provider.ServeHTTP), upstreamFaults["answers 500"]
	front.fault.Store(&down)
	p := newTokenProject(t, trustIssuer)
	p.issuer = provider
	p.setenv("ISSUER", provider.URL)
	s := p.serve()
	status := func() int { return s.get("/api/search?q=sam", p.token(claims{"sub": "u1"})).status }

	same(t, status(), http.StatusServiceUnavailable)
	front.fault.Store(&up)
	eventually(t, "the provider's keys are read", func() bool { return status() == http.StatusOK })

	neverSent := p.token(claims{"sub": "u2"})
	must(t, provider.Rotate())
	provider.Withdraw()
	eventually(t, "the new key is accepted", func() bool { return status() == http.StatusOK })
	same(t, s.get("/api/search?q=sam", neverSent).status, http.StatusUnauthorized)

	front.fault.Store(&down)
	same(t, status(), http.StatusOK)
}

func TestEachIssuerHasItsOwnMethodAndCaller(t *testing.T) {
	t.Parallel()
	const secret = "a secret of thirty-two bytes or more"
	introspection := startUpstream(t, func(r *http.Request) any {
		return claims{"active": r.PostFormValue("token") == "opaque", "sub": "u1", "aud": audience, "staff": true, "tenant": "C"}
	})
	p := newProject(t)
	p.setenv("INTROSPECTION", introspection.url)
	p.setenv("SECRET", secret)
	p.write("users.csv", "id,name,org\na,Sam,A\nb,Sam,B\nc,Sam,C\n")
	p.write("dowser.yaml", `auth:
  - {issuer: "${ISSUER}", audience: dowser-test, caller: {staff: claims.staff}}
  - {issuer: keys, audience: dowser-test, jwks_url: "${ISSUER}/jwks.json", caller: {orgs: claims.org}}
  - {issuer: console, audience: dowser-test, secret: "${SECRET}", caller: {orgs: claims.org}}
  - issuer: partner
    audience: dowser-test
    introspection: {url: "${INTROSPECTION}", client_id: dowser, client_secret: s}
    caller: {orgs: claims.tenant}
categories:
  - {name: users, allow: "true", scope: {field: org, to: caller.orgs, unless: caller.staff}, fields: {id: id, title: name}, file: users.csv}
`)
	s := p.serve()
	for token, want := range map[string][]string{
		p.token(claims{"sub": "u1", "staff": true}):                                                  {"users/a", "users/b", "users/c"},
		p.token(claims{"sub": "u1", "staff": true, "iss": "keys", "org": "A"}):                       {"users/a"},
		withHS256(p.token(claims{"sub": "u1", "staff": true, "iss": "console", "org": "B"}), secret): {"users/b"},
		"opaque": {"users/c"},
	} {
		same(t, ids(s.search(token, "sam", "").Results), want)
	}
	same(t, s.get("/api/search?q=sam", "revoked").status, http.StatusUnauthorized)
	same(t, s.get("/api/search?q=sam", withHS256(p.token(claims{"sub": "u1", "staff": true}), secret)).status, http.StatusUnauthorized)
}

func TestATokenForADocsEndpointOpensTheDocsAlone(t *testing.T) {
	t.Parallel()
	p := newTokenProject(t, `public_url: https://search.example
auth: [{issuer: "${ISSUER}", audience: [https://search.example/mcp]}]
docs: {sources: [{path: docs}]}
`)
	p.write("docs/tern.md", "# Tern\n\nAbout the Tern plan.\n")
	s := p.serve()
	for route, records := range map[string]int{"/mcp": http.StatusOK, "/mcp/docs": http.StatusUnauthorized, "/mcp/research": http.StatusUnauthorized} {
		// A client asks for the resource that the metadata names, and a provider makes that the audience.
		metadata := decodeOK[struct{ Resource string }](t, s.get("/.well-known/oauth-protected-resource"+route, ""))
		token := p.token(claims{"sub": "u1", "aud": metadata.Resource})
		same(t, postRPC(t, s.url+route, token, "", "tools/list", arguments{}).status, http.StatusOK)
		same(t, len(s.searchDocs(token, "tern").Results), 1)
		same(t, s.get("/api/search?q=sam", token).status, records)
		same(t, postRPC(t, s.url+"/mcp", token, "", "tools/list", arguments{}).status, records)
		same(t, p.run("search", "sam", "--token", token).code == 0, records == http.StatusOK)
	}
	other := p.token(claims{"sub": "u1", "aud": "https://search.example/mcp/other"})
	same(t, s.get("/api/docs/search?query=tern", other).status, http.StatusUnauthorized)
}
