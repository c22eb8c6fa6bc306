package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestASiteInsideASourceHidesItsPagesToo(t *testing.T) {
	t.Parallel()
	for name, c := range unpublished {
		if strings.Contains(c.source, ",") {
			continue // The case depends on the source's own keys.
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repository := generatedSite{"r/own.md": shownPage}
			for file, text := range c.site {
				repository["r/site/"+file] = text
			}
			p := repository.project(t, "path: r")
			same(t, p.pathsOf("secret"), nil)
			contains(t, strings.Join(p.pathsOf("shown"), " "), "/own")
		})
	}
}

func TestAnExcludedWebsiteFolderStillHidesThePagesBesideIt(t *testing.T) {
	t.Parallel()
	p := generatedSite{
		"r/website/docusaurus.config.js": classicPreset("path: '../docs', exclude: ['b.md']"), "r/docs/a.md": shownPage, "r/docs/b.md": secretPage,
	}.project(t, "path: r, exclude: [website/]")
	same(t, p.pathsOf("shown"), []string{"/docs/a"})
	same(t, p.pathsOf("secret"), nil)
}

func TestANestedConfigCostsNoOtherPages(t *testing.T) {
	t.Parallel()
	p := generatedSite{
		"r/api/mkdocs.yml": "exclude_docs: b.md", "r/api/docs/a.md": shownPage, "r/api/docs/b.md": secretPage,
		"r/broken/docusaurus.config.js": "module.exports = {", "r/broken/about.md": shownPage, "r/broken/guides/a.md": secretPage,
		"r/sample/docs.json": `{"navigation": {"pages": ["quickstart"]}}`, "r/sample/a.md": shownPage,
	}.project(t, "path: r")
	same(t, p.pathsOf("shown"), []string{"/api/docs/a", "/broken/about", "/sample/a"})
	same(t, p.pathsOf("secret"), nil)
	checked := p.run("check")
	contains(t, checked.stdout+checked.stderr, "docusaurus.config.js:1", "as a source of its own")

	s := p.serve()
	p.write("r/api/mkdocs.yml", "")
	eventually(t, "the loss is logged", func() bool { return strings.Contains(s.log(), "gone or empty") })
	s.findsDocs("secret")
}

func TestACrawledSiteThatTurnsNoindexIsNoLongerSearched(t *testing.T) {
	t.Parallel()
	var robots atomic.Value
	robots.Store("all")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && r.URL.Path != "/a" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, "<!doctype html><meta name=robots content=%s><main><h1>Zebra %d</h1><a href=/a>More</a></main>", robots.Load(), len(r.URL.Path))
	}))
	t.Cleanup(site.Close)
	p := newProject(t)
	p.write("dowser.yaml", "docs: {sources: [{crawl: '"+site.URL+"/', refresh: 1s}]}")
	s := p.serve()
	same(t, len(s.searchDocs("", "zebra").urls()), 2)
	robots.Store("noindex")
	eventually(t, "the withdrawal is logged", func() bool { return strings.Contains(s.log(), "has withdrawn its pages") })
	s.findsDocs("zebra")
}
