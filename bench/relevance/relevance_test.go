package relevance

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestScore(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"anchors.json": {Data: []byte(`{"a/index.md": {"old": "new", "new": "new"}}`)},
		"queries.jsonl": {Data: []byte(`{"query": "section", "relevant": ["a/index.md#new"]}
			{"query": "top", "relevant": ["a/index.md#"]}
			{"query": "page", "relevant": ["b.html"]}
			{"query": "missed", "relevant": ["c.md"]}`)},
	}); err != nil {
		t.Fatal(err)
	}
	m, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	got, err := m.Score(func(string) ([]string, error) {
		return []string{Site + "a/#unknown", Site + "a#old", Site + "d", Site + "b.html#x"}, nil
	})
	if want := (Score{Page: (1 + 1 + 0.25) / 4, Section: (0.5 + 1) / 2, Sections: 2}); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
