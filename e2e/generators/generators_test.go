//go:build slow

// Package generators_test builds small sites with the real generators, and
// checks that each has the page and the anchor of every URL that Dowser gives.
package generators_test

import (
	"io/fs"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/dowser-search/dowser/internal/docs/library"
	"github.com/dowser-search/dowser/internal/docs/local"
	"github.com/dowser-search/dowser/internal/testenv"
)

func TestVitePress(t *testing.T) {
	dir := buildSite(t, "vitepress", "node_modules/vitepress/bin/vitepress.js", "build", "docs")
	checkURLs(t, filepath.Join(dir, "docs"), "https://site.example/", filepath.Join(dir, "docs/.vitepress/dist"))
}

func TestDocusaurus(t *testing.T) {
	dir := buildSite(t, "docusaurus", "node_modules/@docusaurus/core/bin/docusaurus.mjs", "build", "--no-minify")
	checkURLs(t, filepath.Join(dir, "docs"), "https://site.example/docs/", filepath.Join(dir, "build"))
}

// buildSite runs a generator on a copy of its sample, to which it adds the pages that both share.
func buildSite(t *testing.T, name, program string, args ...string) (dir string) {
	t.Helper()
	if _, err := os.Stat("node_modules"); err != nil {
		testenv.Missing(t, "e2e/generators/node_modules", "run `npm ci --prefix e2e/generators`")
	}
	node := testenv.Require(t, "node", "install Node.js")
	here, err := os.Getwd()
	must(t, err)
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))))
	must(t, os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("testdata/shared")))
	must(t, os.Symlink(filepath.Join(here, "node_modules"), filepath.Join(dir, "node_modules")))
	cmd := exec.CommandContext(t.Context(), node, append([]string{filepath.Join(here, program)}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NO_UPDATE_NOTIFIER=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

func checkURLs(t *testing.T, sources, base, built string) {
	t.Helper()
	pages, problems, err := library.ReadAll(t.Context(), library.Source{Local: local.Options{Path: sources, URL: base}})
	must(t, err)
	if len(problems) > 0 || len(pages) < 5 {
		t.Fatalf("%d pages, problems %v", len(pages), problems)
	}
	checked := 0
	for _, page := range pages {
		ids := idsAt(t, os.DirFS(built), page.URL)
		for _, section := range page.Sections {
			checked++
			if text, ok := ids[section.Anchor]; section.Anchor != "" && !ok {
				t.Errorf("%s has no %q for %q; its ids are %q", page.URL, section.Anchor, section.Heading, slices.Sorted(maps.Keys(ids)))
			} else if text != "" && !strings.HasPrefix(text, section.Heading) {
				t.Errorf("%s#%s is %q, not %q", page.URL, section.Anchor, text, section.Heading)
			}
		}
	}
	t.Logf("checked %d sections on %d pages", checked, len(pages))
}

// idsAt opens a URL as a static host would, and returns the text of each element that has an id.
func idsAt(t *testing.T, site fs.FS, address string) map[string]string {
	t.Helper()
	u, err := url.Parse(address)
	must(t, err)
	name := strings.Trim(u.Path, "/")
	if !strings.HasSuffix(name, ".html") {
		name = strings.TrimPrefix(name+"/index.html", "/")
	}
	page, err := fs.ReadFile(site, name)
	if err != nil {
		t.Errorf("%s is not in the site: %v", address, err)
	}
	root, err := html.Parse(strings.NewReader(string(page)))
	must(t, err)
	ids := map[string]string{}
	for node := range root.Descendants() {
		for _, attribute := range node.Attr {
			if _, taken := ids[attribute.Val]; attribute.Key == "id" && attribute.Val != "" && !taken {
				ids[attribute.Val] = textOf(node)
			}
		}
	}
	return ids
}

func textOf(element *html.Node) string {
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
