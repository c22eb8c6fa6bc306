package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestGetSearchContract(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "rate_limit: 0")
	bareStaff := shop.token(claims{"sub": "new", "platform_staff": true, "permissions": []string{}})
	const (
		all       = "organizations users vouchers"
		everyAcme = "vouchers/v1 organizations/o2 users/u1 users/u2 organizations/o1"
	)
	cases := []struct {
		name, token     string
		args            arguments
		found, searched string
	}{
		{"exact, then prefix, then substring", shop.staff, arguments{"q": "acme"}, everyAcme, all},
		{"the query is trimmed", shop.staff, arguments{"q": " \t acme  "}, everyAcme, all},
		{"a member sees their own people, and no organizations without being staff", shop.member, arguments{"q": "acme"}, "users/u1", "users"},
		{"staff need the permissions too, except for vouchers", bareStaff, arguments{"q": "acme"}, "vouchers/v1", "vouchers"},
		{"no permission is no error", shop.nobody, arguments{"q": "acme"}, "", ""},
		{"no match still lists what was searched", shop.member, arguments{"q": "qqq"}, "", "users"},
		{"the scope comes before the cap", shop.member, arguments{"q": "sam"}, "users/z", "users"},
		{"one category", shop.staff, arguments{"q": "acme", "category": "users"}, "users/u1 users/u2", "users"},
		{"an unknown category is ignored", shop.staff, arguments{"q": "acme", "category": "invoices"}, everyAcme, all},
		{"so is one that is no string", shop.staff, arguments{"q": "acme", "category": 7}, everyAcme, all},
		{"naming a category does not open it", shop.member, arguments{"q": "acme", "category": "vouchers"}, "", ""},
		{"two characters are enough", shop.member, arguments{"q": "ac"}, "users/u1", "users"},
		{"a very long query matches nothing", shop.member, arguments{"q": strings.Repeat("acme", 51)}, "", "users"},
		{"keys are matched exactly", shop.staff, arguments{"Q": "acme"}, "", ""},
	}
	shop.eachWay(t, func(t *testing.T, _ *server, call toolCaller) {
		for _, c := range cases {
			got := succeeded[answer](t, call(t, c.token, "get_search", c.args))
			if found, searched := strings.Join(ids(got.Results), " "), strings.Join(got.Searched, " "); found != c.found || searched != c.searched {
				t.Errorf("%s: found %q in %q, want %q in %q", c.name, found, searched, c.found, c.searched)
			}
		}

		empty := []arguments{{}, {"q": ""}, {"q": "a"}, {"q": " a "}, {"q": "林"}}
		if carriesTypes(t) {
			empty = append(empty, arguments{"q": 55}, arguments{"q": nil}, arguments{"q": []string{"acme"}}, arguments{"q": true})
		}
		for _, args := range empty {
			same(t, succeeded[any](t, call(t, shop.staff, "get_search", args)), decode[any](t, `{"results": [], "searched": []}`))
		}

		same(t, succeeded[any](t, call(t, shop.staff, "get_search", arguments{"q": "big acme", "category": "organizations"})), decode[any](t, `{
			"results": [{"id": "o1", "metadata": {"plan": "pro"}, "subtitle": "big.example", "title": "Big Acme", "type": "organizations"}],
			"searched": ["organizations"]}`))

		capped := succeeded[answer](t, call(t, shop.staff, "get_search", arguments{"q": "sam"}))
		same(t, len(capped.Results), 10)
		same(t, capped.More, []string{"users"})
	})
}

func TestFailedCategoryIsLoggedAndLeftOut(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	must(t, os.Remove(shop.path("vouchers.csv")))
	shop.eachWay(t, func(t *testing.T, s *server, call toolCaller) {
		got := succeeded[answer](t, call(t, shop.staff, "get_search", arguments{"q": "acme"}))
		same(t, got.Searched, []string{"organizations", "users"})
		same(t, got.Failed, []string{"vouchers"})
		same(t, len(got.Results), 4)
		// Someone who may not search it does not learn of the outage.
		same(t, succeeded[answer](t, call(t, shop.member, "get_search", arguments{"q": "acme"})).Failed, nil)

		id := request(t, http.MethodGet, s.url+"/api/search?q=acme", shop.staff, "").header.Get("X-Request-Id")
		s.await(`"category failed","request_id":"` + id + `","category":"vouchers"`)
	})
}

func TestNoTokenIs401OverHTTPAnd403OverStdio(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	s := shop.serve()
	refusedWith(t, s.get("/api/search?q=acme", ""), http.StatusUnauthorized, "unauthenticated")
	refusedWith(t, postRPC(t, s.url+"/mcp", "", "", "tools/call", arguments{"name": "get_search"}), http.StatusUnauthorized, "unauthenticated")

	for token, want := range map[string]struct {
		code, detail string
		status       int
	}{
		"": {"forbidden", "no bearer token", http.StatusForbidden},
		shop.token(claims{"sub": "u", "exp": 1_000_000_000}): {"invalid_token", "expired", http.StatusUnauthorized},
	} {
		session := shop.stdio(token)
		for _, tool := range []string{"get_search", "search_docs"} {
			called, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments{"q": "acme", "query": "retry"}})
			must(t, err)
			failure := failedWith(t, toolReplyOf(t, tool, called), want.code)
			same(t, failure.Error.Status, want.status)
			contains(t, failure.Error.Detail, want.detail)
		}
	}
}
