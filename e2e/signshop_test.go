package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// signShopConfig is the policy that the tools' contracts describe.
const signShopConfig = trustIssuer + `
product: Sign Shop
caller:
  permissions: claims.permissions
  orgs: claims.org_ids
  staff: claims.platform_staff
  store_id: claims.store_id
  store_name: claims.store_name
categories:
  - name: organizations
    allow: '"query:ListOrgsQuery" in caller.permissions && caller.staff'
    scope: none
    fields: {id: id, title: name, subtitle: domain, search: [name], metadata: [plan]}
    file: organizations.csv
  - name: users
    allow: '"query:ListUsersQuery" in caller.permissions'
    scope: {field: org, to: caller.orgs, unless: caller.staff}
    fields: {id: id, title: name, subtitle: email, search: [name]}
    file: users.csv
  - name: vouchers
    allow: caller.staff
    scope: none
    fields: {id: id, title: code}
    file: vouchers.csv
docs:
  sources: [{path: docs, url: "https://docs.signs.example/"}]
`

const (
	retryText = "Send an Idempotency-Key header on every write. Retrying the identical request with the same key replays the original response instead of executing again."
	retryURL  = "https://docs.signs.example/errors-and-retries#retry-writes-with-idempotency"
)

// signShop is a small company, and a token for each kind of person in it.
type signShop struct {
	*project
	staff, member, nobody string
}

// newSignShop writes the company. The settings go at the end of its config, where indented ones continue `docs`.
func newSignShop(t testing.TB, settings string) *signShop {
	t.Helper()
	p := newProject(t)
	p.write("dowser.yaml", signShopConfig+settings+"\n")
	p.write("organizations.csv", "id,name,domain,plan\no1,Big Acme,big.example,pro\no2,Acme Signs,signs.example,free\n")
	p.write("vouchers.csv", "id,code\nv1,ACME\n")
	users, sizes := "id,name,email,org\nu1,Acme Admin,admin@a.example,a\nu2,Acme Rival,rival@b.example,b\n", "# Sizes\n"
	for i := range 25 {
		users += fmt.Sprintf("s%02d,Sam %02d,sam@b.example,b\n", i, i)
		sizes += fmt.Sprintf("\n## Size %d\n\nThe width is %d centimetres.\n", i, i)
	}
	p.write("users.csv", users+"z,Sam Zimmermann,zim@a.example,a\n")
	p.write("docs/sizes.md", sizes)
	p.write("docs/errors-and-retries.md", "# Errors and retries\n\nEvery failure has a code.\n\n## Retry writes with idempotency\n\n"+retryText+"\n")
	p.write("docs/glossary.md", "# Glossary\n\n## Lettering\n\n"+strings.Repeat("Façade écriture ünïcode. ", 40)+"Some writes are slow.\n")

	both := []string{"query:ListOrgsQuery", "query:ListUsersQuery"}
	return &signShop{
		project: p,
		staff:   p.token(claims{"sub": "staff", "permissions": both, "platform_staff": true}),
		member:  p.token(claims{"sub": "member", "permissions": both, "platform_staff": false, "org_ids": []string{"a"}, "store_id": 12, "store_name": "Demo Signs"}),
		nobody:  p.token(claims{"sub": "nobody"}),
	}
}

// toolReply is a tool's JSON, however it travelled.
type toolReply struct {
	failed bool
	body   string
}

// toolCaller calls a tool in one of the ways that there are.
type toolCaller func(t *testing.T, token, tool string, args arguments) toolReply

// eachWay serves the project, and runs a test over REST, each revision of MCP on HTTP, and stdio.
func (p *project) eachWay(t *testing.T, test func(*testing.T, *server, toolCaller)) {
	t.Helper()
	s := p.serve()
	overMCP := func(revision string) toolCaller {
		return func(t *testing.T, token, tool string, args arguments) toolReply {
			t.Helper()
			r := postRPC(t, s.url+"/mcp", token, revision, "tools/call", arguments{"name": tool, "arguments": args})
			return toolReplyOf(t, tool, decodeOK[struct{ Result *mcp.CallToolResult }](t, r).Result)
		}
	}
	sessions := map[string]*mcp.ClientSession{}
	for name, call := range map[string]toolCaller{
		"POST": func(t *testing.T, token, tool string, args arguments) toolReply {
			r := request(t, http.MethodPost, s.url+toolRoutes[tool], token, encode(t, args))
			return toolReply{r.status != http.StatusOK, r.body}
		},
		"GET": func(t *testing.T, token, tool string, args arguments) toolReply {
			r := request(t, http.MethodGet, s.url+toolRoutes[tool]+"?"+asQuery(args).Encode(), token, "")
			return toolReply{r.status != http.StatusOK, r.body}
		},
		"bare":       overMCP(""),
		"2025-11-25": overMCP("2025-11-25"),
		"2026-07-28": overMCP("2026-07-28"),
		"stdio": func(t *testing.T, token, tool string, args arguments) toolReply {
			if sessions[token] == nil {
				sessions[token] = p.stdio(token)
			}
			called, err := sessions[token].CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
			must(t, err)
			return toolReplyOf(t, tool, called)
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, s, call) })
	}
}

var toolRoutes = map[string]string{
	"get_search": "/api/search", "read_record": "/api/records/read", "search_docs": "/api/docs/search", "read_docs": "/api/docs/read",
}

// asQuery writes an object's members as NAME.MEMBER, and a list as its key repeated.
func asQuery(args arguments) url.Values {
	query := url.Values{}
	for name, value := range args {
		switch value := value.(type) {
		case arguments:
			for member, values := range asQuery(value) {
				query[name+"."+member] = values
			}
		case []string:
			query[name] = value
		default:
			query.Set(name, fmt.Sprint(value))
		}
	}
	return query
}

// carriesTypes reports whether the running way can send an argument that is not text.
func carriesTypes(t *testing.T) bool { return !strings.HasSuffix(t.Name(), "/GET") }

// toolReplyOf also checks the shape that every result of a tool must have.
func toolReplyOf(t *testing.T, tool string, called *mcp.CallToolResult) toolReply {
	t.Helper()
	if called == nil {
		t.Fatalf("%s gave no result", tool)
	}
	text := textOf(t, called)
	if tool == "get_search" && !called.IsError {
		var pretty bytes.Buffer
		must(t, json.Indent(&pretty, []byte(text), "", "  "))
		same(t, text, pretty.String())
		same(t, called.StructuredContent, nil)
	} else {
		same(t, decode[any](t, encode(t, called.StructuredContent)), decode[any](t, text))
	}
	return toolReply{called.IsError, text}
}

// postRPC sends one JSON-RPC call as a revision of MCP demands; an empty revision is the bare request.
func postRPC(t testing.TB, target, token, revision, method string, params arguments) reply {
	t.Helper()
	headers := []string{"Accept", "application/json, text/event-stream"}
	if revision != "" {
		headers = append(headers, "MCP-Protocol-Version", revision)
	}
	if revision == "2026-07-28" {
		params["_meta"] = modernMeta
		headers = append(headers, "Mcp-Method", method)
		if name, ok := params["name"].(string); ok {
			headers = append(headers, "Mcp-Name", name)
		}
	}
	return request(t, http.MethodPost, target, token, rpcText(t, 1, method, params), headers...)
}

var modernMeta = arguments{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": arguments{}}

func rpcText(t testing.TB, id int, method string, params arguments) string {
	t.Helper()
	return encode(t, arguments{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

// apiFailure is the body of every error.
type apiFailure struct {
	RequestID string `json:"request_id"`
	Error     struct {
		Code, Title, Detail, Recovery, Pointer string
		Errors                                 []struct{ Pointer, Detail string }
		Status                                 int
		AllowedValues                          []string `json:"allowed_values"`
		RequestID                              string   `json:"request_id"`
	}
}

func succeeded[T any](t *testing.T, r toolReply) T {
	t.Helper()
	if r.failed {
		t.Fatalf("the call failed: %s", r.body)
	}
	return decode[T](t, r.body)
}

func failedWith(t *testing.T, r toolReply, code string) apiFailure {
	t.Helper()
	failure := decode[apiFailure](t, r.body)
	if !r.failed || failure.Error.Code != code {
		t.Fatalf("want the error %s, got: %s", code, r.body)
	}
	same(t, failure.Error.RequestID, failure.RequestID)
	return failure
}

// refusedWith checks an HTTP error's status, code and request id.
func refusedWith(t *testing.T, r reply, status int, code string) {
	t.Helper()
	failure := failedWith(t, toolReply{r.status == status, r.body}, code)
	same(t, failure.RequestID, r.header.Get("X-Request-Id"))
}
