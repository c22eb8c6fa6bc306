// Package generator knows how each static site generator publishes Markdown:
// which files are pages, at what URL, and with which anchors.
package generator

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Style names a generator.
type Style string

// Plain is Markdown with no known generator; its anchors are GitHub's.
const (
	Plain      Style = ""
	Docusaurus Style = "docusaurus"
	MkDocs     Style = "mkdocs"
	VitePress  Style = "vitepress"
	Mintlify   Style = "mintlify"
	Hugo       Style = "hugo"
)

// Site is a generator with those of its settings that move pages and anchors.
// The zero value is plain Markdown.
type Site struct {
	Style Style
	// Project is the directory of the generator's config file, or empty.
	Project string
	// Content is the subfolder that holds the pages, where the source is a whole project.
	Content string
	// Route is the path that the generator puts before the pages of Content.
	Route string
	// APIFolders maps an OpenAPI file to the folder of the pages that Mintlify makes of it.
	APIFolders map[string]string

	ending         ending
	unicodeAnchors bool
	unpublished    []string          // patterns of files
	rewrites       []rewrite         // VitePress
	permalinks     map[string]string // Hugo: a pattern for each top folder
}

// ending is how a page's URL ends, where a setting overrides the generator's habit.
type ending int

const (
	endUsual ending = iota
	endBare
	endSlash
	endHTML
)

// Publishes reports whether the generator makes a page of a Markdown file.
// exists tells whether the site has a file.
func (s *Site) Publishes(name string, exists func(name string) bool) bool {
	if Matches(s.unpublished, name) {
		return false
	}
	dir, file := path.Split(name)
	switch s.Style {
	case Plain:
		return !strings.HasPrefix(file, "_") || stem(file) == "_index"
	case Docusaurus:
		return !strings.Contains("/"+name, "/_")
	case MkDocs:
		return file != "README.md" || !exists(dir+"index.md")
	case Mintlify:
		return !strings.HasPrefix(name, "snippets/") && !strings.HasPrefix(name, "_snippets/")
	case Hugo:
		return !isBundleResource(name, exists)
	default:
		return true
	}
}

// isBundleResource reports whether a file belongs to the index.md beside or above it.
func isBundleResource(name string, exists func(name string) bool) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if index := dir + "/index.md"; index != name && exists(index) {
			return true
		}
	}
	return false
}

// Matches reports whether a pattern matches name or a folder above it. As in
// .gitignore, a pattern with no slash but a last one matches at any depth.
func Matches(patterns []string, name string) bool {
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		if doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name) {
			return true
		}
	}
	return false
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
