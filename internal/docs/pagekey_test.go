package docs_test

import (
	"testing"

	"github.com/dowser-search/dowser/internal/docs"
)

func TestPageKey(t *testing.T) {
	for want, spellings := range map[string][]string{
		"a/b":       {"a/b", "/a/b/", "a/b.md", "a/b.MDX", "a/b.markdown", "a/b.htm", "a/b.html.md", "a/b/index.html", "a/b/_index.md"},
		"a/v1.2":    {"a/v1.2", "a/v1.2/", "a/v1.2.html"},
		"a/reindex": {"a/reindex.md"},
		"a/README":  {"a/README.md"},
	} {
		for _, spelling := range spellings {
			if got := docs.PageKey(spelling); got != want {
				t.Errorf("PageKey(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}
