package markdown

import (
	"regexp"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/generator"
)

var (
	// pageStarts match what opens a page, and its address: below the title, beside it, or in front matter.
	pageStarts = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^(# .+\n)\s*\**(?:Source|URL|Url)\**:\**[ \t]*<?(https?://[^\s>]+|/\S*)>?[ \t]*$`),
		regexp.MustCompile(`(?m)^(# .+) \((https?://\S+|/\S*)\)$`),
		regexp.MustCompile(`(?m)^(---\n(?:.+\n){0,20}?(?:url|source_url|source): *["']?(https?://[^\s"']+|/[^\s"']*)["']?\n(?:.+\n){0,20}?---$)`),
	}
	trailingRule = regexp.MustCompile(`\n\s*\n---+\s*$`)
)

// Bundle reads an llms-full.txt, which holds a whole site. Text that no page's
// address stands above is published at the file's own URL.
func Bundle(style generator.Style, fileURL, text string, cost *budget.Page) ([]docs.Page, []docs.Problem) {
	var pages []docs.Page
	var problems []docs.Problem
	add := func(address, text string) {
		if strings.TrimSpace(text) != "" {
			found, failures := Standalone(style, address, trailingRule.ReplaceAllString(text, "\n"), cost)
			pages, problems = append(pages, found...), append(problems, failures...)
		}
	}
	address, head, from := fileURL, "", 0
	for _, match := range findPageStarts(text) {
		add(address, head+text[from:match[0]])
		head, from = text[match[2]:match[3]], match[1]
		address = PublishedURL(resolve(fileURL, text[match[4]:match[5]]))
	}
	add(address, head+text[from:])
	return pages, problems
}

// findPageStarts takes a file to keep to one form, so that a sample of another form inside a page does not cut it.
func findPageStarts(text string) (starts [][]int) {
	for _, form := range pageStarts {
		if found := form.FindAllStringSubmatchIndex(text, -1); len(found) > len(starts) {
			starts = found
		}
	}
	return starts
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
