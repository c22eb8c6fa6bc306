package access_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/dowser-search/dowser/internal/access"
)

const issuerURL = "https://id.example/"

// rules is the part of a config that a case varies: flow-style YAML for `caller` and `scope`, and CEL for `allow`.
type rules struct{ caller, allow, scope string }

// options puts `caller` on line 3, `allow` on line 6 and `scope` on line 7 of an imagined file.
func (r rules) options(t testing.TB, lookup access.Lookup) access.Options {
	t.Helper()
	var keys, scope map[string]string
	err := yaml.Unmarshal([]byte("{"+r.caller+"}"), &keys)
	if err == nil && r.scope != "none" {
		err = yaml.Unmarshal([]byte(r.scope), &scope)
	}
	if err != nil {
		t.Fatal(err)
	}
	at := func(line int, source string) access.Expr {
		return access.Expr{Source: source, At: fmt.Sprint("dowser.yaml:", line)}
	}
	caller := access.Caller{Issuer: issuerURL, Keys: map[string]access.Expr{}, Lookup: lookup, LookupArgs: []access.Expr{at(3, "claims.sub")}}
	for name, source := range keys {
		caller.Keys[name] = at(3, source)
	}
	return access.Options{Product: "Acme", Callers: []access.Caller{caller}, Categories: []access.Category{
		{
			Name: "users", Allow: at(6, r.allow), Unscoped: scope == nil,
			Scope: access.ScopeRule{Field: scope["field"], To: at(7, scope["to"]), Unless: at(7, scope["unless"])},
		},
	}}
}

func compile(t testing.TB, opts access.Options) *access.Policy {
	t.Helper()
	p, err := access.Compile(opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func policy(t testing.TB, r rules, lookup access.Lookup) *access.Policy {
	t.Helper()
	return compile(t, r.options(t, lookup))
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func identity(t testing.TB, claims string) *access.Identity {
	t.Helper()
	return &access.Identity{Issuer: issuerURL, Subject: "u1", Claims: decode[map[string]any](t, claims), Expires: time.Now().Add(time.Hour)}
}

func summary(d *access.Decision) string {
	switch {
	case d.Failed && !d.Allowed:
		return "failed"
	case !d.Allowed:
		return "closed"
	case d.Scope.All:
		return "all"
	}
	return fmt.Sprint(d.Scope.IDs)
}

func TestClaims(t *testing.T) {
	const member = "{field: org, to: caller.orgs, unless: caller.staff}"
	for name, group := range map[string]struct {
		rules
		want map[string]string // by claims
	}{
		"permissions": {rules{"permissions: claims.p", `"read" in caller.permissions`, "none"}, map[string]string{
			`{"p": ["write", "read"]}`: "all", `{"p": "write  read"}`: "all", `{"p": "read"}`: "all",
			`{"p": "reader"}`: "closed", `{"p": ["read write"]}`: "closed", `{"p": []}`: "closed", `{"p": ""}`: "closed",
			`{}`: "closed", `{"p": null}`: "closed", `{"p": {"read": true}}`: "closed", `{"p": true}`: "closed",
		}},
		"a permission's absence": {rules{"permissions: claims.p", `!("banned" in caller.permissions)`, "none"}, map[string]string{
			`{"p": []}`: "all", `{}`: "closed", `{"p": null}`: "closed", `{"p": 1}`: "closed", `{"p": [["banned"]]}`: "closed",
		}},
		"orgs and staff": {rules{"orgs: claims.o, staff: claims.s", "true", member}, map[string]string{
			`{"o": ["b", "a", "b", ""]}`: "[a b]", `{"o": "a b"}`: "[a b]", `{"o": 7}`: "[7]", `{"o": [7, "7", "07"]}`: "[07 7]",
			`{"o": [9007199254740993, 18446744073709551615, 123456789012345678901234567890]}`: "[123456789012345678901234567890 18446744073709551615 9007199254740993]",
			`{"o": 9007199254740993.0}`: "[]", `{"o": []}`: "[]", `{"o": ""}`: "[]", `{}`: "[]", `{"o": null}`: "[]",
			`{"o": true}`: "[]", `{"o": {"a": 1}}`: "[]", `{"o": ["a", null]}`: "[]",
			`{"s": true}`: "all", `{"o": "a", "s": false}`: "[a]", `{"o": "a", "s": "true"}`: "[a]", `{"o": "a", "s": 1}`: "[a]", `{"o": "a", "s": null}`: "[a]",
		}},
		"an added key is a boolean": {rules{"suspended: claims.x", "!caller.suspended", "none"}, map[string]string{
			`{"x": false}`: "all", `{"x": true}`: "closed", `{}`: "closed", `{"x": null}`: "closed", `{"x": "false"}`: "closed", `{"x": 0}`: "closed",
		}},
		"an added key with a type": {rules{"region: string(claims.r)", `caller.region != "us"`, "{field: region, to: caller.region}"}, map[string]string{
			`{"r": "eu"}`: "[eu]", `{"r": "us"}`: "closed", `{}`: "closed", `{"r": null}`: "closed", `{"r": ["us"]}`: "closed",
		}},
		"has gives a default": {rules{"suspended: has(claims.x) && claims.x", "!caller.suspended", "none"}, map[string]string{
			`{}`: "all", `{"x": null}`: "all", `{"x": false}`: "all", `{"x": true}`: "closed", `{"x": "yes"}`: "closed",
		}},
		"has inside another type": {rules{"suspended: has(claims.x.y)", "!caller.suspended", "none"}, map[string]string{
			`{"x": {}}`: "all", `{"x": {"y": 1}}`: "closed", `{"x": "y"}`: "closed", `{}`: "closed",
		}},
		"or absorbs an error": {rules{"a: claims.a, b: claims.b", "caller.a || caller.b", "none"}, map[string]string{
			`{"b": true}`: "all", `{"a": true}`: "all", `{"a": 3, "b": true}`: "all", `{"b": false}`: "closed",
		}},
		"and absorbs an error": {rules{"a: claims.a, b: claims.b", "!(caller.a && caller.b)", "none"}, map[string]string{
			`{"b": false}`: "all", `{"b": true}`: "closed",
		}},
		"inequality of another type": {rules{`active: 'claims.status != "banned"'`, "caller.active", "none"}, map[string]string{
			`{"status": "fine"}`: "all", `{"status": "banned"}`: "closed", `{"status": ["banned"]}`: "closed", `{"status": 1}`: "closed", `{"status": null}`: "closed",
		}},
		"equality of another type": {rules{`banned: claims.banned == true`, "!caller.banned", "none"}, map[string]string{
			`{"banned": false}`: "all", `{"banned": "true"}`: "closed",
		}},
		"membership of another type": {rules{`guest: '"guest" in claims.roles'`, "!caller.guest", "none"}, map[string]string{
			`{"roles": ["admin"]}`: "all", `{"roles": [{"name": "guest"}]}`: "closed", `{"roles": "guest"}`: "closed", `{"roles": [null]}`: "closed",
		}},
		"numbers compare across their types": {rules{`senior: claims.level == 3 || claims.level > 4`, "caller.senior", "none"}, map[string]string{
			`{"level": 3}`: "all", `{"level": 3.0}`: "all", `{"level": 4.5}`: "all", `{"level": 4}`: "closed", `{"level": "3"}`: "closed",
		}},
		"comparison with null": {rules{`known: claims.x != null`, "caller.known", "none"}, map[string]string{
			`{"x": "y"}`: "all", `{"x": null}`: "closed",
		}},
		"nested and dotted names": {rules{`orgs: 'claims["https://acme.example/app"].org.id'`, "true", "{field: org, to: caller.orgs}"}, map[string]string{
			`{"https://acme.example/app": {"org": {"id": 4}}}`: "[4]", `{"https://acme.example/app": {"org": null}}`: "[]",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := policy(t, group.rules, nil)
			for claims, want := range group.want {
				id := identity(t, claims)
				grant := p.Grant(t.Context(), id)
				if got := summary(grant.For("users")); got != want {
					t.Errorf("%s: got %s, want %s", claims, got, want)
				}
				if !grant.Expires.Equal(id.Expires) {
					t.Errorf("%s: the grant does not last as long as its identity", claims)
				}
				v := p.Explain(t.Context(), id).Categories[0]
				if got := summary(&access.Decision{Allowed: v.Allowed, Failed: v.Failed, Scope: access.Scope{All: v.All, IDs: v.IDs}}); got != want {
					t.Errorf("%s: explained as %s, want %s", claims, got, want)
				}
			}
		})
	}
}

// table is a lookup that counts its calls.
type table struct {
	rows    []any
	err     error
	expires time.Time
	asked   [][]any

	expected, missing []string
}

func (l *table) ExpectColumns(names []string) { l.expected = names }

func (l *table) ReportMissing(_ *access.Identity, _ []any, column string) {
	l.missing = append(l.missing, column)
}

func (l *table) Rows(_ context.Context, _ *access.Identity, args []any) (access.Rows, time.Time, error) {
	l.asked = append(l.asked, args)
	return access.NewRows(l.rows), l.expires, l.err
}

const withLookup = `staff: claims.staff, orgs: claims.orgs, ` +
	`admin: 'lookup.exists(m, m.role == "admin")'`

func TestLookup(t *testing.T) {
	const (
		rows    = `[{"org_id": 1, "role": "admin", "until": null}, {"org_id": 2, "role": "member", "until": "2030"}]`
		adminOf = `{field: org, to: 'lookup.filter(m, m.role == "admin").map(m, m.org_id)', unless: caller.staff}`
	)
	for _, c := range []struct {
		name, allow, scope, claims string
		up, down                   string
		calls                      int
	}{
		{"a role counts in one organization", "true", adminOf, `{}`, "[1]", "failed", 1},
		{"an exempt caller needs no lookup", "true", adminOf, `{"staff": true}`, "all", "all", 0},
		{"a refused caller needs no lookup", "caller.staff", adminOf, `{"staff": false}`, "closed", "closed", 0},
		{"through a key, read twice", "caller.admin && caller.admin", adminOf, `{}`, "[1]", "failed", 1},
		{"negated", "!caller.admin", "none", `{}`, "closed", "failed", 1},
		{"absorbed", "caller.admin || caller.staff", "none", `{"staff": true}`, "all", "all", 1},
		{"beside another error", "caller.staff || caller.admin", "none", `{}`, "all", "failed", 1},
		{"unless alone, with ids left", "true", "{field: org, to: caller.orgs, unless: caller.admin}", `{"orgs": "a"}`, "all", "failed", 1},
		{"unless alone, with none left", "true", "{field: org, to: caller.orgs, unless: caller.admin}", `{}`, "all", "failed", 1},
		{"null is an error", "true", `{field: org, to: 'lookup.filter(m, m.until != "").map(m, m.org_id)'}`, `{}`, "[]", "failed", 1},
		{"has on a row", "true", `{field: org, to: 'lookup.filter(m, !has(m.until)).map(m, m.org_id)'}`, `{}`, "[1]", "failed", 1},
		{"a number among the orgs", "true", `{field: org, to: 'lookup.map(m, m.org_id).filter(o, o in caller.orgs)'}`, `{"orgs": ["2"]}`, "[2]", "failed", 1},
		{"a missing argument is no outage", "caller.admin", "none", `{"sub": null}`, "closed", "closed", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			lookup := &table{rows: decode[[]any](t, rows), expires: time.Now().Add(time.Minute)}
			p := policy(t, rules{withLookup, c.allow, c.scope}, lookup)
			id := identity(t, c.claims)
			if _, ok := id.Claims["sub"]; !ok {
				id.Claims["sub"] = "u1"
			}

			grant := p.Grant(t.Context(), id)
			if got := summary(grant.For("users")); got != c.up || len(lookup.asked) != c.calls {
				t.Errorf("got %s after %d calls, want %s after %d", got, len(lookup.asked), c.up, c.calls)
			}
			if c.calls > 0 && (!grant.Expires.Equal(lookup.expires) || lookup.asked[0][0] != "u1") {
				t.Errorf("asked for %v and expires %v, want u1 and the lookup's expiry", lookup.asked, grant.Expires)
			}

			lookup.err = errors.New("down")
			grant = p.Grant(t.Context(), id)
			if got := summary(grant.For("users")); got != c.down {
				t.Errorf("with the lookup down: got %s, want %s", got, c.down)
			}
			if expired := !grant.Expires.After(time.Now()); expired != (c.calls > 0) {
				t.Errorf("with the lookup down: expired is %t", expired)
			}
		})
	}
}

func TestAColumnThatEveryRowLacksFailsTheLookup(t *testing.T) {
	const rows = `[{"org_id": 1, "role": "admin", "until": null}, {"org_id": 2, "role": "member", "team": "x", "until": null}]`
	for _, c := range []struct{ orgs, want, expected, missing string }{
		{`lookup.map(m, m.org)`, "failed", "[org]", "[org]"},
		{`lookup.map(m, m["org"])`, "failed", "[org]", "[org]"},
		{`lookup[0].org`, "failed", "[org]", "[org]"},
		{`lookup.filter(m, m.rank == "admin").map(m, m.org_id)`, "failed", "[org_id rank]", "[rank]"},
		{`lookup.filter(m, m.role == "admin").map(a, string(a.org))`, "failed", "[org role]", "[org]"},
		{`lookup.map(m, has(m.org) ? m.org : m.org_id)`, "[1 2]", "[org_id]", "[]"},
		{`lookup.map(m, "org" in m ? m.org : m.org_id)`, "[1 2]", "[org_id]", "[]"},
		{`lookup.filter(m, m.role == "guest" && m.host == 1 || m.role == "admin").map(m, m.org_id)`, "[1]", "[host org_id role]", "[]"},
		{`lookup.map(m, m.team)`, "[]", "[team]", "[]"},
		{`lookup.map(m, m.until)`, "[]", "[until]", "[]"},
		{`lookup.map(m, claims.org)`, "[]", "[]", "[]"},
	} {
		lookup := &table{rows: decode[[]any](t, rows), expires: time.Now().Add(time.Minute)}
		p := policy(t, rules{"orgs: '" + c.orgs + "'", "true", "{field: org, to: caller.orgs}"}, lookup)
		got := summary(p.Grant(t.Context(), identity(t, `{"sub": "u1"}`)).For("users"))
		if got != c.want || fmt.Sprint(lookup.expected) != c.expected || fmt.Sprint(lookup.missing) != c.missing {
			t.Errorf("%s: got %s, with %v expected and %v missing", c.orgs, got, lookup.expected, lookup.missing)
		}
	}
}

func TestMistakesStopTheStart(t *testing.T) {
	for _, c := range []struct {
		rules
		want string
	}{
		{rules{"staff: claims.s", "caller.staf", "none"}, "dowser.yaml:6: allow: caller.staf is not defined under `caller`, which has caller.staff"},
		{rules{"staff: claims.s", "true", "{field: o, to: caller.orgs}"}, "dowser.yaml:7: scope.to: caller.orgs is not defined"},
		{rules{"staff: claims.s", "claims.s", "none"}, "dowser.yaml:6: allow: rules cannot read `claims`"},
		{rules{"staff: claims.s", "has(caller.staff)", "none"}, "has() works on claims and lookup rows only"},
		{rules{"staff: claims.s", `"staff" in caller`, "none"}, "a key at a time"},
		{rules{"staff: claims.s", "size(lookup) > 0", "none"}, "there is no `caller.lookup`"},
		{rules{"staff: claims.s", "staff", "none"}, "undeclared reference to 'staff'"},
		{rules{"staff: claims.s", "caller.staff &&", "none"}, "dowser.yaml:6: allow: Syntax error"},
		{rules{"orgs: claims.o", "caller.orgs", "none"}, "of type list(string), but must be a boolean"},
		{rules{"region: claims.r", `caller.region == "eu"`, "none"}, "string(claims.region)"},
		{rules{"teams: claims.t", "true", "{field: o, to: caller.teams}"}, "is a boolean unless its expression has a type"},
		{rules{"orgs: claims.o", "true", "{field: o, to: caller.orgs, unless: caller.orgs}"}, "dowser.yaml:7: scope.unless"},
		{rules{"staff: string(claims.s)", "true", "none"}, "dowser.yaml:3: caller.staff: this is of type string"},
		{rules{"a: claims.a, b: caller.a", "true", "none"}, "not each other"},
		{rules{"a: size(lookup) > 0", "true", "none"}, "there is no `caller.lookup`"},
		{rules{"", "true", "{field: o}"}, "needs both `allow` and a whole `scope`"},
		{rules{"", "", "none"}, "needs both `allow` and a whole `scope`"},
	} {
		if _, err := access.Compile(c.options(t, nil)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.rules, err, c.want)
		}
	}
	_, err := access.Compile(access.Options{Callers: []access.Caller{{Lookup: new(table), LookupArgs: []access.Expr{{Source: "lookup"}}}}})
	if !strings.Contains(fmt.Sprint(err), "args read `claims` only") {
		t.Errorf("got %v", err)
	}
}

func TestIssuersDoNotShareClaims(t *testing.T) {
	yes := access.Expr{Source: "true"}
	p := compile(t, access.Options{
		Callers: []access.Caller{
			{Issuer: "https://staff.example", Keys: map[string]access.Expr{"staff": {Source: "claims.staff"}}},
			{Issuer: "https://customers.example", Keys: map[string]access.Expr{"orgs": {Source: "claims.org"}}},
		},
		Categories: []access.Category{
			{Name: "users", Allow: yes, Scope: access.ScopeRule{Field: "org", To: access.Expr{Source: "caller.orgs"}, Unless: access.Expr{Source: "caller.staff"}}},
			{Name: "others", Allow: access.Expr{Source: "!caller.staff"}, Unscoped: true},
			{Name: "listed", Allow: yes, Issuers: []string{"https://staff.example"}, Unscoped: true},
		},
	})
	for issuer, want := range map[string]string{
		"https://staff.example":     "all closed all",
		"https://customers.example": "[a] closed closed",
		"https://unknown.example":   "closed closed closed",
	} {
		id := identity(t, `{"staff": true, "org": "a"}`)
		id.Issuer = issuer
		var got []string
		for _, verdict := range p.Explain(t.Context(), id).Categories {
			got = append(got, summary(p.Grant(t.Context(), id).For(verdict.Name)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", issuer, got, want)
		}
	}
}

func TestStore(t *testing.T) {
	p := policy(t, rules{"store_id: claims.id, store_name: claims.name", "true", "none"}, nil)
	for claims, want := range map[string]access.Storefront{
		`{"id": 12, "name": "Demo Signs"}`: {ID: 12, Name: "Demo Signs"},
		`{"id": "12"}`:                     {ID: 12, Name: "Acme"},
		`{"id": 9007199254740993}`:         {ID: 9007199254740993, Name: "Acme"},
		`{"id": 99999999999999999999}`:     {Key: "99999999999999999999", Name: "Acme"},
		`{"id": "012", "name": ""}`:        {Key: "012", Name: "Acme"},
		`{"id": "st_9", "name": 4}`:        {Key: "st_9", Name: "Acme"},
		`{"id": null}`:                     {Name: "Acme"},
	} {
		if got, _ := p.Storefront(t.Context(), identity(t, claims)); got != want {
			t.Errorf("%s: got %+v, want %+v", claims, got, want)
		}
	}
	if got, _ := p.Storefront(t.Context(), nil); got != (access.Storefront{Name: "Acme"}) {
		t.Errorf("with no token: got %+v", got)
	}
}

type hanging struct{ *table }

func (hanging) Rows(ctx context.Context, _ *access.Identity, _ []any) (access.Rows, time.Time, error) {
	<-ctx.Done()
	return access.Rows{}, time.Time{}, ctx.Err()
}

func (hanging) RowsIfFast(context.Context, *access.Identity, []any) (access.Rows, time.Time, error) {
	return access.Rows{}, time.Time{}, context.DeadlineExceeded
}

func (l *table) RowsIfFast(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	return l.Rows(ctx, id, args)
}

func TestStoreFromLookup(t *testing.T) {
	r := rules{withLookup + `, store_id: "lookup[0].id", store_name: claims.name`, "true", "none"}
	id := identity(t, `{"sub": "u1", "name": "Kiln"}`)
	if got, _ := policy(t, r, &table{rows: decode[[]any](t, `[{"id": 3}]`)}).Storefront(t.Context(), id); got != (access.Storefront{ID: 3, Name: "Kiln"}) {
		t.Errorf("got %+v", got)
	}
	if got, until := policy(t, r, hanging{new(table)}).Storefront(t.Context(), id); got != (access.Storefront{Name: "Kiln"}) || time.Until(until) > 0 {
		t.Errorf("with the lookup hanging: got %+v until %v", got, until)
	}
}

func inOrgs(t testing.TB, n int) *access.Identity {
	t.Helper()
	orgs := make([]any, n)
	for i := range orgs {
		orgs[i] = fmt.Sprintf("org-%d", i)
	}
	id := identity(t, `{"permissions": "read write", "staff": false}`)
	id.Claims["orgs"] = orgs
	return id
}

var members = rules{
	"permissions: claims.permissions, orgs: claims.orgs, staff: claims.staff",
	`"read" in caller.permissions`, "{field: org, to: caller.orgs, unless: caller.staff}",
}

func TestScopeLimit(t *testing.T) {
	p := policy(t, members, nil)
	if d := p.Grant(t.Context(), inOrgs(t, access.MaxIDs)).For("users"); len(d.Scope.IDs) != access.MaxIDs {
		t.Errorf("at the limit: got %d ids", len(d.Scope.IDs))
	}
	if got := summary(p.Grant(t.Context(), inOrgs(t, access.MaxIDs+1)).For("users")); got != "failed" {
		t.Errorf("past the limit: got %.20s", got)
	}
}

func TestLookupAtTheLimit(t *testing.T) {
	lookup := &table{expires: time.Now().Add(time.Minute)}
	id := inOrgs(t, access.MaxIDs)
	id.Claims["sub"] = "u1"
	for _, org := range id.Claims["orgs"].([]any) {
		lookup.rows = append(lookup.rows, map[string]any{"org_id": org, "role": "admin"})
	}
	p := policy(t, rules{withLookup, "caller.admin", `{field: org, to: 'lookup.filter(m, m.org_id in caller.orgs).map(m, m.org_id)'}`}, lookup)
	if d := p.Grant(t.Context(), id).For("users"); len(d.Scope.IDs) != access.MaxIDs {
		t.Errorf("got %d ids", len(d.Scope.IDs))
	}

	// A caller who hangs up stops the work, and leaves no empty grant for their next call.
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	if grant := p.Grant(ctx, id); summary(grant.For("users")) != "failed" || grant.Expires.After(time.Now()) {
		t.Errorf("got %.20s, until %v", summary(grant.For("users")), grant.Expires)
	}
}

func TestExplainShowsTheError(t *testing.T) {
	got := policy(t, members, nil).Explain(t.Context(), identity(t, `{"permissions": ["read"], "orgs": [4]}`))
	steps := got.Categories[0].Rules
	if len(steps) != 3 || steps[1].At != "dowser.yaml:7" || steps[1].Error != "caller.staff: no such key: staff" || string(steps[2].Value) != `["4"]` {
		t.Errorf("got %+v", steps)
	}
}

func BenchmarkGrant(b *testing.B) {
	p := policy(b, members, nil)
	for _, orgs := range []int{2, 5000} {
		id := inOrgs(b, orgs)
		b.Run(fmt.Sprint(orgs, " orgs"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				p.Grant(b.Context(), id)
			}
		})
	}
}
