package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	docsSite     = "https://docs.acme.example/"
	folderConfig = "rate_limit: 0\ndocs: {sources: [{path: docs, url: '" + docsSite + "'}]}\n"
)

// awaitDocs waits until query finds the page at path, and no other.
func (s *server) awaitDocs(t *testing.T, query, path string) {
	t.Helper()
	eventually(t, query+" finds "+path, func() bool {
		r := s.get("/api/docs/search?query="+url.QueryEscape(query), "")
		return r.status == http.StatusOK && strings.Join(decodeOK[docsAnswer](t, r).urls(), " ") == docsSite+path
	})
}

func TestDocsFindNamesCodesAndHalfTypedWords(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("docs/code.md", "# Code\n\n```\nmax_retry_count = 3\nclient.voidInvoice()\n```\n")
	p.write("docs/prose.md", "# Prose\n\nRetry and count. You can void a draft.\n\n## Authorization headers\n\n## Re-send a failed webhook\n")
	p.write("docs/cpp.md", "# C++ SDK\n")
	p.write("docs/c.md", "# C SDK\n")
	p.write("docs/errors.md", "# Errors\n\n"+strings.Repeat("Payments fail now and then. ", 22)+"\n\n|Code|Meaning|\n|-|-|\n|E4102|card expired|\n")
	for _, name := range []string{"Cards", "Taxes", "Ledgers"} {
		p.write("docs/"+name+".html", "<nav>Ledgers</nav><h1>"+name+"</h1><p>On "+name+".</p><div class=end>Ledgers by Acme</div>")
	}
	s := p.serve()

	for query, path := range map[string]string{
		"retry_count": "code", "voidInvoice": "code", "c++": "cpp", "authoriz": "prose#authorization-headers",
		"what's the way to re-send a webhook?": "prose#re-send-a-failed-webhook",
	} {
		same(t, append(s.searchDocs("", query).urls(), "")[0], docsSite+path)
	}
	same(t, s.searchDocs("", "ledgers").urls(), []string{docsSite + "Ledgers.html"})
	same(t, s.searchDocs("", "where is voidSubmarine").urls(), nil)
	contains(t, s.get("/api/docs/search?query=E4102", "").body, `"snippet":"E4102 | card expired"`)
}

func TestDocsVersionsComeOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	config := "docs:\n  sources:\n"
	for _, version := range []string{"current", "v2", "v1"} {
		p.write(version+"/start.md", "# Quickstart\n\nInstall "+version+".\n")
		config += fmt.Sprintf("    - {path: %s, version: %[1]s, url: '%s%[1]s/'}\n", version, docsSite)
	}
	p.write("v1/other.md", "# Fax\n")
	p.write("dowser.yaml", config)
	s := p.serve()

	same(t, s.searchDocs("", "quickstart").urls(), []string{docsSite + "current/start"})
	same(t, s.searchDocs("", "fax").urls(), []string{docsSite + "v1/other"})
	same(t, decodeOK[docsAnswer](t, s.get("/api/docs/search?query=quickstart&version=v1", "")).urls(), []string{docsSite + "v1/start"})
}

func TestFolderReloadsAndOutlivesItsRemoval(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("docs/a.md", "# Apples\n")
	s := p.serve()

	p.write("docs/b.md", "# Berries\n")
	s.awaitDocs(t, "berries", "b")
	must(t, os.Rename(p.path("docs"), p.path("gone")))
	s.await(`"msg":"source failed","source":"docs"`)
	s.awaitDocs(t, "berries", "b")
	p.write("docs/c.md", "# Berries\n")
	s.awaitDocs(t, "berries", "c")
}

func TestArtefactAppearsIsDamagedAndIsReplaced(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("serve.yaml", "rate_limit: 0\ndocs: {artefact: docs.dowser}\n")
	p.write("docs/a.md", "# Apples\n")
	s := p.serve("--config", "serve.yaml")
	contains(t, s.get("/api/docs/search?query=apples", "").body, "internal_error")

	p.output("build", "--out", "docs.dowser")
	s.awaitDocs(t, "apples", "a")
	whole := p.read("docs.dowser")
	p.output("build", "--out", "again.dowser")
	same(t, p.read("again.dowser"), whole)

	p.write("docs.dowser", whole[:len(whole)/2])
	s.await("damaged")
	s.awaitDocs(t, "apples", "a")

	p.write("docs/b.md", "# Berries\n")
	p.output("build", "--out", "docs.dowser")
	s.awaitDocs(t, "berries", "b")
}

func TestArtefactByURL(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("docs/a.md", "# Apples\n")
	p.output("build", "--out", "public/docs.dowser")
	files := httptest.NewServer(http.FileServer(http.Dir(p.path("public"))))
	defer files.Close()
	p.write("serve.yaml", "docs: {artefact: '"+files.URL+"/docs.dowser'}\n")

	same(t, p.serve("--config", "serve.yaml").searchDocs("", "apples").urls(), []string{docsSite + "a"})
}

func TestKilledBuildLeavesAWholeArtefact(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", folderConfig)
	p.write("docs/a.md", "# Apples\n")
	p.output("build", "--out", "old.dowser")
	p.write("docs/b.md", strings.Repeat("## Berries\n\nThey grow on bushes, and ripen late in the year.\n\n", 10_000))
	p.output("build", "--out", "new.dowser")
	old, next := p.read("old.dowser"), p.read("new.dowser")

	// On a busy machine a build can finish before the kill arrives, so builds are killed until one is caught writing.
	eventually(t, "a kill lands in the write", func() bool {
		must(t, os.RemoveAll(p.path("out")))
		p.write("out/docs.dowser", old)
		halfWritten := func() bool { return hasFileSizedBetween(t, p.path("out"), len(old), len(next)) }
		build := p.start("build", "--out", "out/docs.dowser")
		for !halfWritten() && !build.hasEnded() {
			time.Sleep(100 * time.Microsecond)
		}
		_ = build.cmd.Process.Kill() // It fails if the build has ended.
		build.wait()

		landed, got := halfWritten(), p.read("out/docs.dowser")
		if got != old && (landed || got != next) {
			t.Fatalf("the kill left an artefact of %d bytes; the old one had %d and the new one has %d", len(got), len(old), len(next))
		}
		return landed
	})
	p.output("build", "--out", "out/docs.dowser")
	same(t, p.read("out/docs.dowser") == next, true)
}

// hasFileSizedBetween reports whether a folder holds a file of more than low bytes and fewer than high.
func hasFileSizedBetween(t *testing.T, dir string, low, high int) bool {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && int64(low) < info.Size() && info.Size() < int64(high)
	})
}
