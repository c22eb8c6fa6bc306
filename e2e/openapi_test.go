package e2e

import (
	"encoding/json"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// apiDescription is as much of OpenAPI as says what a reply may be.
type apiDescription struct {
	Servers []struct{ URL string }
	Paths   map[string]map[string]struct {
		Responses map[string]struct {
			Ref string `json:"$ref"`
		}
	}
	Components struct {
		Schemas   map[string]*jsonschema.Schema
		Responses map[string]struct {
			Headers map[string]json.RawMessage
			Content map[string]struct{ Schema *jsonschema.Schema }
		}
	}
}

func TestOpenAPIDescribesTheRealReplies(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, oneCallAnHour)
	shop.write("dowser.yaml", strings.Replace(shop.read("dowser.yaml"), "file: users.csv", "file: users.csv\n    url: https://console.signs.example/{id}", 1))
	shop.write("dowser.yaml", strings.Replace(shop.read("dowser.yaml"), "metadata: [plan]", "metadata: [plan], text: [domain], filters: [plan]", 1))
	shop.write("vouchers.csv", "wrong,columns\n")
	s := shop.serve()
	description := decode[apiDescription](t, strings.ReplaceAll(s.get("/openapi.json", "").body, "#/components/schemas/", "#/$defs/"))
	same(t, description.Servers[0].URL, s.url)
	// Replies may gain fields, so the description leaves objects open. Here an undescribed field must fail.
	for _, schema := range description.Components.Schemas {
		if schema.Properties != nil {
			schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
	}

	subjects := 0
	fresh := func() string {
		subjects++
		return shop.token(claims{"sub": strconv.Itoa(subjects), "platform_staff": true, "permissions": "query:ListOrgsQuery query:ListUsersQuery", "store_id": "shop-7"})
	}
	s.get("/api/search", shop.nobody) // uses up the allowance

	var bodies string
	untried := map[string]bool{}
	for route, operations := range description.Paths {
		for method := range operations {
			untried[strings.ToUpper(method)+" "+route] = true
		}
	}
	for _, c := range []struct {
		call, token, body string
		status            int
	}{
		{"GET /api/search?q=acme", fresh(), "", 200},
		{"GET /api/search?q=sam", fresh(), "", 200},
		{"POST /api/search", fresh(), `{"q": "admin acme"}`, 200},
		{"POST /api/search", fresh(), `{`, 400},
		{"GET /api/search?q=big.example&filter.plan=pro", fresh(), "", 200},
		{"GET /api/search?filter.colour=red", fresh(), "", 422},
		{"GET /api/records/read?type=organizations&id=o1", fresh(), "", 200},
		{"POST /api/records/read", fresh(), `{"type": "users", "id": "u1"}`, 404},
		{"GET /api/search", "", "", 401},
		{"GET /api/search", shop.nobody, "", 429},
		{"GET /api/docs/search?query=slow", fresh(), "", 200},
		{"POST /api/docs/search", fresh(), `{"limit": 99}`, 422},
		{"POST /api/docs/read", fresh(), `{"url": "` + retryURL + `"}`, 200},
		{"GET /api/docs/read?url=absent", fresh(), "", 404},
		{"GET /healthz", "", "", 200},
		{"GET /readyz?strict", "", "", http.StatusServiceUnavailable},
	} {
		method, target, _ := strings.Cut(c.call, " ")
		route, _, _ := strings.Cut(target, "?")
		delete(untried, method+" "+route)
		r := request(t, method, s.url+target, c.token, c.body)
		same(t, r.status, c.status)
		bodies += r.body
		if err := description.check(t, method, route, r); err != nil {
			t.Errorf("%s: %v\n%s", c.call, err, r.body)
		}
	}
	same(t, untried, nil)
	contains(t, bodies, `"failed"`, `"more"`, `"close_matches"`, `"url":"https://console`, `"snippet"`, `"key"`, `"retry_after"`, `"errors"`,
		`"unfiltered"`, `"allowed_values"`, `"snippet":"big.example"`)
}

func (d *apiDescription) check(t *testing.T, method, route string, r reply) error {
	t.Helper()
	responses := d.Paths[route][strings.ToLower(method)].Responses
	link, ok := responses[strconv.Itoa(r.status)]
	if !ok {
		link = responses["default"]
	}
	response := d.Components.Responses[path.Base(link.Ref)]
	for name := range response.Headers {
		if r.header.Get(name) == "" {
			t.Errorf("%s %s: no %s header", method, route, name)
		}
	}
	content, ok := response.Content[r.header.Get("Content-Type")]
	if !ok {
		t.Fatalf("%s %s: a reply of %d in %s is not described", method, route, r.status, r.header.Get("Content-Type"))
	}
	schema, err := (&jsonschema.Schema{Ref: content.Schema.Ref, Defs: d.Components.Schemas}).Resolve(nil)
	must(t, err)
	return schema.Validate(decode[any](t, r.body))
}
