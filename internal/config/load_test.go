package config_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/dowser-search/dowser/internal/config"
)

const (
	auth = "auth: [{issuer: 'https://id.example', audience: api}]\n"
	docs = "docs: {sources: [{path: docs}]}\n"
)

// category is a config whose second line is a category with these further keys.
func category(keys string) string {
	return auth + "categories: [{name: users, allow: true, fields: {id: id, title: name}, " + keys + "}]\n"
}

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	cfg, err := config.Parse("dowser.yaml", []byte(text), config.Everything)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(config.Position{}), cmpopts.EquateComparable(netip.Prefix{}), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestDefaults(t *testing.T) {
	cfg := parse(t, category("scope: none, engine: opensearch, sql: {url: 'postgres://db/app', query: q}")+`
caller: {lookup: {http: {url: "https://api.example/{1}", token: none}}}
opensearch: {url: "http://127.0.0.1:9200"}`)
	same(t, []any{cfg.Listen, cfg.PublicURL, cfg.RateLimit, cfg.AdminListen}, []any{"127.0.0.1:8080", "http://127.0.0.1:8080", 50.0, ""})
	same(t, cfg.Categories[0].SQL.Refresh, 30*time.Second)
	same(t, cfg.OpenSearch, &config.OpenSearch{URL: "http://127.0.0.1:9200", Prefix: "dowser", Shards: 1, Replicas: 1, Timeout: 2 * time.Second})
	same(t, cfg.Auth[0].Caller.Lookup, &config.Lookup{
		HTTP: &config.HTTP{URL: "https://api.example/{1}", Token: config.Token{Kind: config.TokenNone}, Timeout: time.Second},
		Args: []config.Expr{{Source: "claims.sub"}},
		TTL:  30 * time.Second,
	})
}

func TestZeroIsNotTheDefault(t *testing.T) {
	cfg := parse(t, auth+docs+`
rate_limit: 0
caller: {lookup: {sql: {url: "postgres://db/app", query: q}, ttl: 0s, args: []}}
opensearch: {url: "http://127.0.0.1:9200", replicas: 0}`)
	same(t, []any{cfg.RateLimit, cfg.Caller.Lookup.TTL, len(cfg.Caller.Lookup.Args), cfg.OpenSearch.Replicas}, []any{0.0, time.Duration(0), 0, 0})
}

func TestSearchedColumns(t *testing.T) {
	for fields, want := range map[string][]string{
		"":                                      {"name"},
		"subtitle: email":                       {"name", "email"},
		"subtitle: name":                        {"name"},
		"subtitle: email, codes: phone":         {"name"},
		"subtitle: email, codes: name":          nil,
		"search: [email, phone], codes: phone":  {"email"},
		"subtitle: email, search: [], codes: c": nil,
		"search: [name, body], text: body":      {"name"},
		"subtitle: body, text: body":            {"name", "body"},
		"search: [], text: body":                nil,
	} {
		cfg := parse(t, auth+"categories: {name: u, allow: true, scope: none, file: u.csv, fields: {id: id, title: name, "+fields+"}}")
		same(t, cfg.Categories[0].Fields.Search, want)
	}
}

func TestTheLargestScope(t *testing.T) {
	cfg := parse(t, scoped("all: [any: [all: ["+strings.Repeat("{field: a, to: x}, {field: b, to: x, unless: y}, ", 8)+"]]]"))
	same(t, cfg.Categories[0].Scope.Columns(), []string{"a", "b"})
}

func TestFiltersHaveAShortForm(t *testing.T) {
	cfg := parse(t, withFields("filters: [org, {field: plan, values: [1.10, true, a, a]}]", "file: u.csv"))
	same(t, cfg.Categories[0].Fields.Filters, []config.Filter{{Field: "org"}, {Field: "plan", Values: []string{"1.10", "true", "a"}}})
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "dowser.yaml")
	text := category("scope: none, file: ../users.csv") + `
docs: {sources: [{path: docs}], artefact: out/docs.dowser}
caller: {lookup: {sql: {url: "sqlite:app.db?mode=ro", query: q}}}
opensearch: {url: "https://os.example", ca_file: ca.pem}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(path, config.Everything)
	if err != nil {
		t.Fatal(err)
	}
	same(t, []string{cfg.Categories[0].File.Path, cfg.Docs.Sources[0].Path, cfg.Docs.Artefact, cfg.OpenSearch.CAFile, cfg.Caller.Lookup.SQL.URL}, []string{
		filepath.Join(dir, "../users.csv"), filepath.Join(dir, "docs"), filepath.Join(dir, "out/docs.dowser"),
		filepath.Join(dir, "ca.pem"), "sqlite:" + filepath.Join(dir, "app.db") + "?mode=ro",
	})
}

func TestAddressesAreSpeltAsClientsSendThem(t *testing.T) {
	cfg := parse(t, auth+docs+`
listen: :9000
origins: ["https://Console.Example:443/", "http://localhost:3000"]
trusted_proxies: [10.0.0.0/8, "::1"]`)
	same(t, cfg.Origins, []string{"https://console.example", "http://localhost:3000"})
	same(t, cfg.TrustedProxies, []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("::1/128")})
	same(t, cfg.PublicURL, "http://localhost:9000")
}

func TestListenOn(t *testing.T) {
	derived, stated := parse(t, docs), parse(t, docs+"public_url: https://search.example/")
	for _, cfg := range []*config.Config{derived, stated} {
		if err := cfg.ListenOn("127.0.0.1:4321"); err != nil {
			t.Fatal(err)
		}
		if err := cfg.ListenOn("0.0.0.0:4321"); err == nil {
			t.Error("docs with no auth were opened to the network")
		}
	}
	same(t, []string{derived.PublicURL, stated.PublicURL}, []string{"http://127.0.0.1:4321", "https://search.example"})
}

func TestValuesKeepTheirSpelling(t *testing.T) {
	cfg := parse(t, category("scope: none, file: u.csv")+`
docs: {sources: [{path: docs, version: 1.10, language: no}]}
expect: {search: 007, finds: users/1, claims: {sub: u, org: 9007199254740993, zip: 007, tags: [a, true, null], at: 2020-01-01}}`)
	same(t, []string{cfg.Docs.Sources[0].Version, cfg.Docs.Sources[0].Language, cfg.Expect[0].Search}, []string{"1.10", "no", "007"})
	same(t, cfg.Expect[0].Claims, map[string]any{
		"sub": "u", "org": json.Number("9007199254740993"), "zip": "007", "tags": []any{"a", true, nil}, "at": "2020-01-01",
	})
}

const tidy = `audit: true
auth:
  - issuer: https://id.example
    audience: [api]
categories:
  - name: a
    allow: "true"
    scope: none
    fields: {id: id, title: name}
    file: a.csv
  - name: b
    allow: "true"
    scope: none
    fields: {id: id, title: name}
    file: b.csv
`

func TestAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tidy)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"byte-order mark":   "\ufeff" + tidy,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(tidy, "\n", "\r\n"),
		"tabs after colons": strings.ReplaceAll(tidy, ": ", ":\t"),
		"document markers":  "---\n" + tidy + "---\n",
		"bare true":         strings.ReplaceAll(tidy, `"true"`, "True"),
		"yes":               strings.Replace(tidy, "true", "yes", 1),
		"capital word":      strings.ReplaceAll(tidy, "none", "None"),
		"one for a list":    strings.ReplaceAll(tidy, "[api]", "api"),
		"empty keys":        tidy + "origins:\ndocs:\n",
		"anchors": "audit: true\n" + auth + `categories:
  - &first {name: a, allow: true, scope: none, fields: &fields {id: id, title: name}, file: a.csv}
  - {name: b, <<: *first, fields: *fields, file: b.csv}`,
	} {
		t.Run(name, func(t *testing.T) { same(t, parse(t, text), parse(t, tidy)) })
	}
}

func TestEnvironmentIsText(t *testing.T) {
	const awkward = "x\naudit: true # {a: [b]} ${LIMIT} *c"
	t.Setenv("NAME", awkward)
	t.Setenv("LIMIT", "7")
	cfg := parse(t, docs+"product: <${NAME}> $${NAME} $5\nrate_limit: ${LIMIT}")
	same(t, []any{cfg.Product, cfg.Audit, cfg.RateLimit}, []any{"<" + awkward + "> ${NAME} $5", false, 7.0})
}

func TestMessagesNeverShowTheEnvironment(t *testing.T) {
	t.Setenv("SECRET", "hunter2 {hunter2}\n")
	for _, text := range []string{
		docs + "rate_limit: ${SECRET}",
		docs + "listen: ${SECRET}",
		docs + "public_url: https://${SECRET}",
		docs + "auth: {issuer: x, audience: a, secret: '${SECRET}'}",
		category("scope: '${SECRET}', file: u.csv"),
		category("scope: none, file: u.csv, engine: '${SECRET}'"),
		category("scope: none, http: {url: 'https://a.example', token: none, headers: {Key: '${SECRET}'}}"),
	} {
		_, err := config.Parse("dowser.yaml", []byte(text), config.Everything)
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

func TestUnsetVariablesMatterOnlyWhereUsed(t *testing.T) {
	const text = `
listen: ${U_LISTEN}
auth: [{issuer: "${U_ISSUER}", audience: api, secret: "${U_SECRET}"}]
caller: {lookup: {sql: {url: "${U_LOOKUP}", query: q}}}
docs: {sources: [{path: "${U_DOCS}"}], artefact: docs.dowser}
opensearch: {url: "${U_CLUSTER}"}
categories:
  - {name: a, allow: true, scope: {field: org, to: "[]"}, fields: &f {id: id, title: name}, http: {url: "${U_API}", token: none}}
  - {name: b, allow: true, scope: {any: [{field: org, to: "${U_LEAF}"}]}, fields: *f, engine: opensearch, sql: {url: "${U_BIG}", query: q}}
expect: [{token: "${U_TOKEN}", search: sam, finds: a/1}]`
	for uses, want := range map[config.Use][]string{
		config.Serving:      {"U_LISTEN"},
		config.Tokens:       {"U_ISSUER", "U_SECRET"},
		config.Rules:        {"U_ISSUER", "U_LOOKUP", "U_LEAF"},
		config.DocsIndex:    nil,
		config.DocsSources:  {"U_DOCS"},
		config.Records:      {"U_CLUSTER", "U_API"},
		config.Sync:         {"U_CLUSTER", "U_BIG"},
		config.Expectations: {"U_TOKEN"},
	} {
		var got []string
		if _, err := config.Parse("dowser.yaml", []byte(text), uses); err != nil {
			for line := range strings.Lines(err.Error()) {
				_, name, _ := strings.Cut(line, "the environment variable ")
				got = append(got, strings.TrimSuffix(strings.TrimSpace(name), " is not set"))
			}
		}
		same(t, got, want)
	}
}

func TestAliasesCannotMultiplyWithoutEnd(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString(docs + "expect:\n- claims:\n    a0: &a0 [x]\n")
	for i := range 30 {
		fmt.Fprintf(&bomb, "    a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{bomb.String(), "&a {<<: *a}", "expect: {claims: &a {a: *a}}"} {
		if _, err := config.Parse("dowser.yaml", []byte(text), config.Everything); err == nil || !strings.Contains(err.Error(), "alias") {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(tidy)
	for _, refusal := range refusals {
		f.Add(refusal.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cfg, err := config.Parse("dowser.yaml", []byte(text), config.Everything)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "dowser.yaml") {
				t.Errorf("the message names no file: %v", err)
			}
			return
		}
		for _, c := range cfg.Categories {
			if len(cfg.Auth) == 0 || c.Allow.Source == "" || c.Scope.Kind == 0 || c.Scope.Kind == config.ScopeSource && !c.Live() {
				t.Errorf("a category with no boundary was accepted: %+v", c)
			}
		}
	})
}
