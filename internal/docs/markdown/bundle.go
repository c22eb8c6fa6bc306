package markdown

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/generator"
)

var (
	// pageStart matches a title with its page's address below it, or front matter that holds the address.
	pageStart = regexp.MustCompile(`(?m)^(# .+\n)\s*\**(?:Source|URL|Url)\**:\**[ \t]*<?(https?://[^\s>]+|/\S*)>?[ \t]*$` +
		`|^(# .+) \((https?://\S+|/\S*)\)$` +
		`|^(---\n(?:\w.*\n){0,20}?(?:url|source_url|source): *["']?(https?://[^\s"']+|/[^\s"']*)["']?\n(?:.*\n){0,20}?---$)`)
	trailingRule = regexp.MustCompile(`\n\s*\n---+\s*$`)
)

// Bundle reads an llms-full.txt, which holds a whole site. Text that no page's
// address stands above is published at the file's own URL.
func Bundle(style generator.Style, fileURL, text string) ([]docs.Page, []docs.Problem) {
	var pages []docs.Page
	var problems []docs.Problem
	add := func(address, text string) {
		if strings.TrimSpace(text) != "" {
			found, failures := Standalone(style, address, trailingRule.ReplaceAllString(text, "\n"))
			pages, problems = append(pages, found...), append(problems, failures...)
		}
	}
	address, head, from := fileURL, "", 0
	for _, match := range pageStart.FindAllStringSubmatchIndex(text, -1) {
		add(address, head+text[from:match[0]])
		group := func(i int) string { return text[max(match[2*i], 0):max(match[2*i+1], 0)] }
		head, from = cmp.Or(group(1), group(3), group(5)), match[1]
		address = PublishedURL(resolve(fileURL, cmp.Or(group(2), group(4), group(6))))
	}
	add(address, head+text[from:])
	return pages, problems
}

// PublishedURL returns the address of the page that a site also serves as
// Markdown, by the conventions of llms.txt: page.md, page.html.md, index.html.md.
func PublishedURL(address string) string {
	if !IsMarkdown(address) {
		return address
	}
	address = address[:strings.LastIndexByte(address, '.')]
	for _, index := range []string{"/index", "/index.html"} {
		if dir, ok := strings.CutSuffix(address, index); ok {
			return dir + "/"
		}
	}
	return address
}
