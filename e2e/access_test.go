package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const scopedPeople = trustIssuer + `rate_limit: 0
caller: {permissions: claims.permissions, orgs: claims.org_ids, staff: claims.staff}
categories:
  - name: users
    allow: '"users:read" in caller.permissions'
    scope: {field: org, to: caller.orgs, unless: caller.staff}
    fields: {id: id, title: name}
    file: users.csv
  - {name: vouchers, allow: caller.staff, scope: none, fields: {id: id, title: code}, file: vouchers.csv}
`

func newScopedProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	p.write("dowser.yaml", scopedPeople)
	p.write("users.csv", "id,name,org\na,Sam,A\nb,Sam,B\nc,Sam,C\no,Orphan,\nq1,qa_bot,A\nq2,qa7bot,A\n"+
		"n2,Sam,9007199254740992\nn3,Sam,9007199254740993\n")
	p.write("vouchers.csv", "id,code\n1,GOLD-1\n")
	return p
}

func TestScopeOverRESTAndMCP(t *testing.T) {
	t.Parallel()
	p := newScopedProject(t)
	s := p.serve()
	member := func(orgs any) string {
		return p.token(claims{"sub": "u1", "permissions": "users:read", "org_ids": orgs})
	}
	staff := p.token(claims{"sub": "s1", "permissions": []string{"users:read"}, "staff": true})
	thousands := []string{"C"}
	for i := range 5000 {
		thousands = append(thousands, fmt.Sprintf("6f1c2a9e-0000-4000-8000-%012d", i))
	}

	for _, c := range []struct{ name, token, q, category, found, searched string }{
		{"each of the caller's organizations", member([]string{"A", "B"}), "sam", "", "users/a users/b", "users"},
		{"no organizations", member([]string{}), "sam", "", "", "users"},
		{"no claim of organizations", member(nil), "sam", "", "", "users"},
		{"another letter case", member("a"), "sam", "", "", "users"},
		{"every digit of a number", member(json.Number("9007199254740993")), "sam", "", "users/n3", "users"},
		{"thousands of organizations", member(thousands), "sam", "", "users/c", "users"},
		{"a row with no organization", member([]string{"A", ""}), "orphan", "", "", "users"},
		{"staff see that row", staff, "orphan", "", "users/o", "users vouchers"},
		{"naming a category does not open it", member("A"), "gold", "vouchers", "", ""},
		{"staff may name it", staff, "gold", "vouchers", "vouchers/1", "vouchers"},
		{"no permission", p.token(claims{"sub": "u2", "org_ids": "A", "staff": "true"}), "sam", "", "", ""},
		{"an underscore is text", member("A"), "qa_bot", "", "users/q1", "users"},
		{"a percent sign is text", member("A"), "%%", "", "", "users"},
		{"a backslash is text", member("A"), `x\`, "", "", "users"},
	} {
		got := s.search(c.token, c.q, c.category)
		same(t, []string{c.name, strings.Join(ids(got.Results), " "), strings.Join(got.Searched, " "), strings.Join(got.Failed, " ")},
			[]string{c.name, c.found, c.searched, ""})
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	p := newScopedProject(t)
	member := claims{"sub": "u1", "permissions": "users:read", "org_ids": []any{"A", 7}}

	text := p.output("explain", "--claims", encode(t, member))
	contains(t, text, `caller.orgs = ["7","A"]`, "users: allowed within 7, A", "vouchers: denied",
		"allow: caller.staff", "dowser.yaml:10", "is an error: caller.staff: no such key: staff")
	same(t, p.output("explain", "--token", p.token(member)), text)

	type verdict struct {
		Name    string
		Allowed bool
		IDs     []string
	}
	data := decode[struct{ Categories []verdict }](t, p.output("explain", "--json", "--claims", encode(t, member)))
	same(t, data.Categories, []verdict{{"users", true, []string{"7", "A"}}, {"vouchers", false, nil}})

	refused := p.run("explain", "--token", p.token(claims{"sub": "u1", "aud": "another"}))
	same(t, refused.code, 1)
	contains(t, refused.stderr, "audience")
}

func TestAMisspeltRuleStopsTheStart(t *testing.T) {
	t.Parallel()
	p := newScopedProject(t)
	p.write("dowser.yaml", strings.Replace(scopedPeople, "unless: caller.staff", "unless: caller.staf", 1))
	out := p.run("serve", "--listen", "127.0.0.1:0")
	same(t, out.code, 1)
	contains(t, out.stderr, "dowser.yaml:7", "caller.staf is not defined")
}
