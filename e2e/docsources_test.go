package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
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

// TestPublishedDescriptions reads companies' own files, where a copy of them lies beside the project.
func TestPublishedDescriptions(t *testing.T) {
	t.Parallel()
	const archive = "../../shared/ingest/ingest.tar.xz"
	if _, err := os.Stat(archive); err != nil {
		t.Skip("there is no " + archive)
	}
	dir := t.TempDir()
	must(t, exec.CommandContext(t.Context(), "tar", "-xf", archive, "-C", dir, "--strip-components=1").Run())
	// Each query stands beside a part of a title that it must find. For a
	// description they are an enum value, an error code and, if it has any, a scope.
	for file, queries := range map[string]map[string]string{
		"openapi/netlify/swagger.yml": {"post-processing": "/env", "423": "GET /sites/{site_id}/database/migrations"},
		"openapi/slack/slack_web_openapi_v2.json": {
			"method_deprecated": "objs_response_metadata", "cant_delete_message": "POST /chat.delete", "pins:write": "POST /pins.add",
		},
		"openapi/xero/xero_accounting.yaml": {"ACCRECCREDIT": "CreditNote", "400": "DELETE /Items/{ItemID}", "accounting.journals.read": "GET /Journals"},
		"openapi/box/openapi.json":          {"TASK_ASSIGNMENT.CREATED": "POST /webhooks", "item_name_invalid": "ClientError", "manage_legal_holds": "Authentication"},
		"openapi/digitalocean/DigitalOcean-public.v2.yaml": {
			"power_cycle": "droplet_action", "too_many_requests": " /v2/", "firewall:delete": "DELETE /v2/firewalls/{firewall_id}",
		},
		"openapi/museum/openapi.yaml": {"general": "TicketType", "401": "DELETE /special-events/{eventId}"},
		"openapi/adyen/BalancePlatformConfigurationNotification-v2.yaml": {
			"balancePlatform.balanceAccountSweep.deleted": "Sweep", "invalidInput": "VerificationError",
		},
		"openapi/discord/openapi.json": {"GUILD_STAGE_VOICE": "ChannelTypes", "429": "GET /gateway", "role_connections.write": "role-connection"},
		"openapi/openai/openapi.yaml":  {"text-embedding-3-large": "CreateEmbeddingRequest", "invalid_image_mode": "ResponseErrorCode"},
		"llms/fasthtml/llms.txt":       {"starlette": "FastHTML"},
		"llms/intuition/llms.txt":      {"triples": "Intuition"},
		"llms/intuition/llms-full.txt": {"data populator": "Data Populator"},
	} {
		t.Run(file, func(t *testing.T) {
			p := newProject(t)
			p.write("dowser.yaml", fmt.Sprintf("docs: {sources: [{path: %q}]}", filepath.Join(dir, file)))
			s := p.serve()
			lacks(t, s.log(), "left out")
			for query, title := range queries {
				var titles []string
				for _, result := range s.searchDocs("", query).Results {
					titles = append(titles, result.Title)
				}
				if !slices.ContainsFunc(titles, func(found string) bool { return strings.Contains(found, title) }) {
					t.Errorf("%q found %q, and no %q", query, titles, title)
				}
			}
		})
	}
}
