package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// findsDocs checks the URLs that a query gives, in order.
func (s *server) findsDocs(query string, urls ...string) docsAnswer {
	s.t.Helper()
	found := s.searchDocs("", query)
	same(s.t, found.urls(), urls)
	return found
}

func TestDocusaurusFolder(t *testing.T) {
	t.Parallel()
	const site = "https://acme.example/docs/"
	p := newProject(t)
	p.write("docusaurus.config.js", "module.exports = {};")
	p.write("docs/cli.md", "# Tools\n\n## The `sync` command\n\nCopies.\n\n## Quotas {#limits}\n\nTen.\n\n## Release 2.4\n\nNew.")
	p.write("docs/setup.mdx", "import Keys from './_keys.mdx';\n\n# Setup\n\n<Keys />")
	p.write("docs/_keys.mdx", "Keys rotate quarterly.")
	p.write("docs/a.md", "---\ndraft: true\n---\nunreleased")
	p.write("docs/b.md", "---\nslug: /start\n---\nwelcome")
	p.write("docs/pay/pay.md", "cards")
	p.write("docs/02-billing/01-refunds.md", "# Refunds\n\nMoney back.")
	p.write("docs/errors.md", "# Errors\n\n"+strings.Repeat("Some prose. ", 50)+"\n\n| Code | Meaning |\n|---|---|\n| `E4102` | card expired |")
	p.write("docs/broken.md", "---\ntitle: Broken\nslug: a: b\n---\n")
	p.write("dowser.yaml", "docs: {sources: [{path: docs, url: '"+site+"'}]}")
	s := p.serve()

	s.findsDocs("sync", site+"cli#the-sync-command")
	same(t, s.findsDocs("quotas", site+"cli#limits").Results[0].Title, "Quotas")
	s.findsDocs("release 2.4", site+"cli#release-24")
	s.findsDocs("rotate quarterly", site+"setup")
	s.findsDocs("import")
	s.findsDocs("unreleased")
	s.findsDocs("welcome", site+"start")
	same(t, s.searchDocs("", "cards").urls()[0], site+"pay/")
	s.findsDocs("refunds", site+"billing/refunds")
	contains(t, s.findsDocs("E4102", site+"errors").Results[0].Snippet, "E4102 | card expired")
	contains(t, s.log(), "broken.md:3")

	p.write("docs/_keys.mdx", "Keys expire yearly.")
	eventually(t, "the edited partial is searched", func() bool { return len(s.searchDocs("", "yearly").Results) == 1 })
}

func TestEachGeneratorsAnchors(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"docs/.vitepress/config.ts": "news.html#release-2-4", "mkdocs.yml": "news/#release-24", "docs/mint.json": "news#release-2-4",
		"hugo.toml": "news/#release-24", "no-generator": "news#release-24",
	} {
		p := newProject(t)
		p.write(config, "")
		p.write("docs/news.md", "# News\n\n## Release 2.4\n\nFaster.")
		contains(t, p.output("docs", "--docs", "docs", "--docs-url", docsSite, "--json", "release 2.4"), `"`+docsSite+want+`"`)
	}
}

func TestCrawlFollowsNestedIndexesAndRefreshes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"llms.txt":      {Data: []byte("# Acme\n\n- [API](api/llms.txt)\n- [Old](old/llms.txt)")},
		"api/llms.txt":  {Data: []byte("- [Limits](limits.md)\n- [Top](../llms.txt)\n- [Later](later.md)")},
		"api/limits.md": {Data: []byte("# Limits\n\nA burst is allowed.")},
		"old/llms.txt":  {Data: []byte("<!doctype html><p>Moved")},
	}))
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	p := newProject(t)
	p.write("dowser.yaml", "docs: {sources: [{crawl: '"+site.URL+"/llms.txt', refresh: 1s}]}")
	s := p.serve()

	s.findsDocs("burst", site.URL+"/api/limits.md")
	contains(t, s.log(), "/old/llms.txt", "web page", "/api/later.md", "404")
	must(t, os.WriteFile(filepath.Join(dir, "api/later.md"), []byte("# Quotas"), 0o600))
	eventually(t, "the new page is searched", func() bool { return len(s.searchDocs("", "quotas").Results) == 1 })

	site.Close()
	eventually(t, "the outage is logged", func() bool { return strings.Contains(s.log(), "robots.txt") })
	s.findsDocs("burst", site.URL+"/api/limits.md")
}

// People search an API's description for the exact strings that they meet: an enum value, an error code or a scope.
func TestAPIDescriptionsAreFoundByTheirLiterals(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", "docs: {sources: [{path: parcels/openapi.yaml}, {path: labels.json}]}")
	p.write("parcels/openapi.yaml", `
openapi: 3.1.0
info: {title: Parcels, version: "1"}
paths:
  /parcels/{id}: {$ref: paths/parcel.yaml}
webhooks:
  delivery:
    post:
      summary: A courier hands it over
      requestBody: {content: {application/json: {schema: {properties: {type: {enum: [parcel.doorStep.delivered]}}}}}}
components:
  securitySchemes:
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {"parcels:cancel": Stop a shipment}}}}
  schemas:
    Service: {type: string, enum: [NEXT_DAY_AIR, ground-saver-2]}
`)
	p.write("parcels/paths/parcel.yaml", `
get: {summary: Track a shipment, responses: {"200": {description: Its position}}}
delete:
  summary: Stop a shipment
  security: [{oauth: ["parcels:cancel"]}]
  responses: {"423": {$ref: ../responses/locked.yaml}}
`)
	p.write("parcels/responses/locked.yaml", `
description: It is too late
content: {application/json: {schema: {properties: {code: {enum: [already_in_transit]}}}}}
`)
	p.write("labels.json", `{"swagger": "2.0", "info": {"title": "Labels", "version": "1"},
		"paths": {"/labels.print": {"post": {
			"parameters": [{"name": "paper", "in": "query", "type": "string", "enum": ["thermal-4x6"]}],
			"responses": {"default": {"description": "A failure", "schema": {"properties": {"error": {"enum": ["cant_reach_printer"]}}}}}}}}}`)

	s := p.serve()
	lacks(t, s.log(), "left out")
	for query, title := range map[string]string{
		"NEXT_DAY_AIR":              "Service",
		"ground-saver-2":            "Service",
		"parcel.doorStep.delivered": "delivery",
		"parcels:cancel":            "DELETE /parcels/{id}",
		"423":                       "DELETE /parcels/{id}",
		"already_in_transit":        "DELETE /parcels/{id}",
		"thermal-4x6":               "POST /labels.print",
		"cant_reach_printer":        "POST /labels.print",
	} {
		var titles []string
		for _, result := range s.searchDocs("", query).Results {
			titles = append(titles, result.Title)
		}
		if !slices.ContainsFunc(titles, func(found string) bool { return strings.Contains(found, title) }) {
			t.Errorf("%q found %q, and no %q", query, titles, title)
		}
	}
}
