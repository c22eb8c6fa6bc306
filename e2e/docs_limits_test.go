package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// numbered joins count copies of format, each with its number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func randomWords(count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range count {
		text.WriteString(strconv.FormatUint(random.Uint64N(1<<36), 36) + " ")
	}
	return text.String()
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// serveWithin fails, and so kills the server, as soon as it has taken more memory than docs of that size may.
func (p *project) serveWithin(size int) *server {
	p.t.Helper()
	if runtime.GOOS != "linux" {
		testenv.Missing(p.t, "Linux", "peak memory is read from /proc")
	}
	s := p.startServing()
	eventually(p.t, "the docs are loaded", func() bool {
		isReady := s.get("/readyz", "").status == http.StatusOK
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
		must(p.t, err)
		peak, err := strconv.Atoi(string(peakLine.FindSubmatch(status)[1]))
		must(p.t, err)
		if limit := 20*size + 100<<20; peak<<10 > limit {
			p.t.Fatalf("%d bytes of docs took %d MiB, and may take %d", size, peak>>10, limit>>20)
		}
		return isReady
	})
	return s
}

type greedyPage struct {
	name, text string
	// reason is empty for a page that is served.
	reason string
}

func greedyPages() []greedyPage {
	const api, memory = "openapi: 3.0.0\ninfo: {title: API}\n", "the limit on memory"
	repeat := strings.Repeat
	return []greedyPage{
		{"unclosed.html", "<p>" + numbered("<b class=%d>", 400) + repeat("<p>x", 50_000), memory},
		{"copied-attributes.html", "<p><b " + numbered("a%d ", 900) + ">" + repeat("<p>x", 50_000), memory},
		{"attributes.html", "<p " + numbered("a%d ", 100_000) + ">", "over 1000 attributes"},
		{"cells.html", "<table>" + repeat("<tr><td>a<td>b", 200_000), memory},
		{"base.html", "<base href=/" + repeat("x", 1900) + "/>" + numbered("<a href=%d>a</a>", 50_000), memory},
		{"large.md", repeat("- item\n", 1_300_000), "larger than 8 MiB"},
		{"table.md", "|a|b|\n|-|-|\n" + repeat("|a|b|\n", 400_000), memory},
		{"breaks.html", repeat("<br>a line of some text", 600_000), "over a million nodes"},
		{"list.md", repeat("- a\n", 500_000), memory},
		{"headings.md", repeat("# a\n", 200_000), memory},
		{"references.md", "[a]: /" + repeat("x", 1900) + "\n\n" + repeat(repeat("[a] ", 500)+"\n\n", 200), memory},
		{"words.md", randomWords(400_000), memory},
		{"front-matter.md", "---\na: [" + repeat("a,", 450_000) + "]\n---\n", memory},
		{"values.mdx", "export const a = '" + repeat("xy ", 60) + "'\n\n" + repeat("{a}", 300_000), "larger than 8 MiB"},
		{"nodes.yaml", api + "x: [" + repeat("a,", 1_000_000) + "]", memory},
		{"one-word.md", repeat("x ", 2_000_000), ""},
		{"long-table.md", "|a|b|c|\n|-|-|-|\n" + numbered("| row %d | a value | what it means, at some length |\n", 15_000), ""},
		{"long-table.html", "<table>" + numbered("<tr><td>row %d</td><td>a value</td><td>what it means</td></tr>\n", 15_000), ""},
	}
}

func TestNoPageInAFolderTakesTheServersMemory(t *testing.T) {
	t.Parallel()
	for _, page := range greedyPages() {
		t.Run(page.name, func(t *testing.T) {
			p := newProject(t)
			p.write("docs/"+page.name, page.text)
			p.write("docs/zebra.md", "# Zebra\n\nStripes.")
			p.write("dowser.yaml", "docs: {sources: [{path: docs, url: 'https://acme.example/'}]}")
			s := p.serveWithin(len(page.text))
			s.findsDocs("stripes", "https://acme.example/zebra")
			if page.reason == "" {
				lacks(t, s.log(), "skipped")
			} else {
				s.await(regexp.QuoteMeta(page.name) + ": skipped: .*" + page.reason)
			}
		})
	}
}

func TestNoCrawledPageTakesTheServersMemory(t *testing.T) {
	t.Parallel()
	pages := map[string]string{"/zebra.md": "# Zebra\n\nStripes."}
	refused := []string{"unclosed.html", "list.md", "headings.md", "nodes.yaml"}
	size := 0
	for _, page := range greedyPages() {
		if slices.Contains(refused, page.name) {
			pages["/"+page.name], size = page.text, size+len(page.text)
			pages["/llms.txt"] += "- [Page](/" + page.name + ")\n"
		}
	}
	pages["/llms.txt"] += "- [Zebra](/zebra.md)\n"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text, ok := pages[r.URL.Path]; ok {
			fmt.Fprint(w, text)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	p := newProject(t)
	p.write("dowser.yaml", "docs: {sources: [{crawl: '"+site.URL+"/llms.txt'}]}")
	s := p.serveWithin(size)
	s.findsDocs("stripes", site.URL+"/zebra.md")
	for _, name := range refused {
		s.await(regexp.QuoteMeta(name) + ": skipped: .*the limit on memory")
	}
}

func TestPagesThatRepeatALargePartialAreRefusedAlikeOnAnyCores(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	partial := strings.Repeat(strings.Repeat("Words of the partial. ", 20)+"\n\n", 2_500)
	p.write("docs/_partial.md", partial)
	for i := range 300 {
		p.write(fmt.Sprintf("docs/page%03d.md", i), "# Page\n\n<!--@include: ./_partial.md-->\n")
	}
	p.write("docs/zebra.md", "# Zebra\n\nStripes.")
	p.write("dowser.yaml", "docs: {sources: [{path: docs, url: 'https://acme.example/'}]}")
	var served [][]string
	for _, cores := range []string{"1", "16"} {
		p.setenv("GOMAXPROCS", cores)
		s := p.serveWithin(len(partial))
		s.findsDocs("stripes", "https://acme.example/zebra")
		s.await(`page\d+.md: skipped: .*the limit on memory`)
		served = append(served, s.searchDocs("", "partial").urls())
		s.stop()
	}
	contains(t, strings.Join(served[0], " "), "page000")
	same(t, served[1], served[0])
}
