package library_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dowser-search/dowser/internal/docs/library"
	"github.com/dowser-search/dowser/internal/docs/local"
)

func TestASourcesLabelsReplaceThoseOfItsPages(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.html")
	if err := os.WriteFile(file, []byte(`<html lang="fr"><h1>A</h1>text`), 0o600); err != nil {
		t.Fatal(err)
	}
	plain := library.Source{Local: local.Options{Path: file}}
	labelled := library.Source{Local: plain.Local, Version: "v2", Language: "de"}
	pages, _, err := library.ReadAll(t.Context(), plain, labelled)
	if err != nil || len(pages) != 2 {
		t.Fatalf("%d pages, %v", len(pages), err)
	}
	if got := [...]string{pages[0].Version, pages[0].Language, pages[1].Version, pages[1].Language}; got != [...]string{"", "fr", "v2", "de"} {
		t.Errorf("labels %q", got)
	}
}
