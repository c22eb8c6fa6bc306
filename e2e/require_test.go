package e2e

import (
	"net/http"
	"strings"
	"testing"
)

const requiringRules = `auth:
  - issuer: "${ISSUER}"
    audience: dowser-test
    require: 'claims.aal == "aal2"'
docs: {sources: [{path: docs}]}
categories:
  - {name: users, allow: "true", scope: none, fields: {id: id, title: name}, file: users.csv}
`

func newRequiringProject(t *testing.T, config string) *project {
	t.Helper()
	p := newProject(t)
	p.write("dowser.yaml", config)
	p.write("users.csv", "id,name\n1,Sam\n")
	p.write("docs/sam.md", "# Sam\n\nAbout Sam.\n")
	return p
}

func TestRequireAndKeyBindingRefuseATokenOnEveryRoute(t *testing.T) {
	t.Parallel()
	cases := map[string]claims{
		"good":     {"aal": "aal2"},
		"false":    {"aal": "aal1"},
		"missing":  {},
		"mistyped": {"aal": []string{"aal2"}},
		"bound":    {"aal": "aal2", "cnf": claims{"jkt": "0ZcOCORZ"}},
	}
	for _, c := range cases {
		c["sub"], c["aud"], c["active"] = "u1", audience, true
	}
	introspection := startUpstream(t, func(r *http.Request) any { return cases[r.PostFormValue("token")] })
	signed := newRequiringProject(t, requiringRules)
	opaque := newRequiringProject(t, strings.Replace(requiringRules, "    require", "    introspection: {url: '"+introspection.url+"'}\n    require", 1))
	servers := []*server{signed.serve(), opaque.serve()}

	for name, c := range cases {
		for i, token := range []string{signed.token(c), name} {
			s := servers[i]
			if name == "good" {
				same(t, ids(s.search(token, "sam", "").Results), []string{"users/1"})
				same(t, len(s.searchDocs(token, "sam").Results), 1)
				continue
			}
			const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
			for _, r := range []reply{
				s.get("/api/search?q=sam", token), s.get("/api/docs/search?query=sam", token),
				s.post("/mcp", token, ping), s.post("/mcp/docs", token, ping),
			} {
				same(t, r.status, http.StatusUnauthorized)
				if name == "bound" {
					contains(t, r.body, "(cnf)")
				} else {
					contains(t, r.body, "(require)")
				}
				lacks(t, r.body, "aal", "dowser.yaml")
			}
		}
	}
}

func TestRequireAppliesAtTheTerminal(t *testing.T) {
	t.Parallel()
	p := newRequiringProject(t, requiringRules+"expect: [{claims: {sub: u1}, search: sam, never: [users/2]}]\n")
	contains(t, p.output("search", "sam", "--claims", `{"sub": "u1", "aal": "aal2"}`), "users/1")
	for _, args := range [][]string{
		{"search", "sam", "--claims", `{"sub": "u1", "aal": "aal1"}`},
		{"explain", "--claims", `{"sub": "u1"}`},
		{"explain", "--token", p.token(claims{"sub": "u1", "aal": "aal1"})},
		{"check"},
	} {
		refused := p.run(args...)
		same(t, refused.code, 1)
		contains(t, refused.stdout+refused.stderr, `dowser.yaml:4: claims.aal == "aal2" is `)
	}
}

func TestAMistakeInRequireNamesItsLine(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]string{
		`claims.aal ==`:      "at character",
		`caller.staff`:       "reads `claims` only",
		`string(claims.aal)`: "must be a boolean",
	} {
		p := newRequiringProject(t, strings.Replace(requiringRules, `claims.aal == "aal2"`, rule, 1))
		refused := p.run("check")
		contains(t, refused.stdout+refused.stderr, "dowser.yaml:4: require: ", want)
	}
}

func TestAnOpaqueTokenReachesItsOwnIssuerAlone(t *testing.T) {
	t.Parallel()
	active := func(*http.Request) any { return claims{"active": true, "sub": "u1", "aud": audience} }
	staff, partner := startUpstream(t, active), startUpstream(t, active)
	config := func(prefix string) string {
		return `auth:
  - {issuer: staff, audience: dowser-test, introspection: {url: "` + staff.url + `"}}
  - {issuer: partner, audience: dowser-test, introspection: {url: "` + partner.url + `"` + prefix + `}}
categories:
  - {name: users, allow: "true", scope: none, issuers: partner, fields: {id: id, title: name}, file: users.csv}
`
	}
	refused := newRequiringProject(t, config("")).run("explain", "--token", "pt_1")
	contains(t, refused.stderr, "dowser.yaml:3: auth[1].introspection: an opaque token does not name its issuer")

	p := newRequiringProject(t, config(", prefix: pt_"))
	contains(t, p.output("search", "sam", "--token", "pt_1"), "users/1")
	same(t, []int{int(staff.calls.Load()), int(partner.calls.Load())}, []int{0, 1})
	p.output("explain", "--token", "st_1")
	same(t, []int{int(staff.calls.Load()), int(partner.calls.Load())}, []int{1, 1})
}
