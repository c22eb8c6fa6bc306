package docs

import (
	"path"
	"slices"
	"strings"
)

// PageKey returns what the spellings of one page's URL or file name have in
// common. These all give "guide/setup":
//
//	guide/setup.md   guide/setup.html   guide/setup/   guide/setup/index.html.md
//
// A site may still publish different pages under two such spellings, so an
// exact match comes before a match of keys.
func PageKey(address string) string {
	if IsMarkdown(address) {
		address = strings.TrimSuffix(address, path.Ext(address))
	}
	if extension := path.Ext(address); strings.EqualFold(extension, ".html") || strings.EqualFold(extension, ".htm") {
		address = strings.TrimSuffix(address, extension)
	}
	if dir, last := path.Split(address); last == "index" || last == "_index" {
		address = dir
	}
	return strings.Trim(address, "/")
}

// IsMarkdown reports whether a file's name says that it holds Markdown or MDX.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".mdoc"}, strings.ToLower(path.Ext(name)))
}
