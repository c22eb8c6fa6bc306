package html

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
)

// titleSeparators stand between a page's title and its site's name.
var titleSeparators = [...]string{" | ", " — ", " – ", " - ", " · ", " :: ", " » "}

// Pages returns the content of one site's documents, which it leaves as they are.
// Those that redirect, ask not to be indexed or have no content give no page.
func Pages(all []*Document) []docs.Page {
	all = slices.DeleteFunc(slices.Clone(all), func(d *Document) bool { return d.NoIndex || d.Redirect != "" })
	t := newTemplate(all)
	keywordUses := make(map[string]int)
	for _, d := range all {
		for _, keyword := range d.keywords {
			keywordUses[keyword]++
		}
	}
	var pages []docs.Page
	for _, d := range all {
		if page, ok := d.page(t); ok {
			page.Keywords = slices.DeleteFunc(slices.Clone(d.keywords), func(k string) bool { return keywordUses[k] > 2 })
			pages = append(pages, page)
		}
	}
	return pages
}

func (d *Document) page(t *template) (page docs.Page, ok bool) {
	title := d.titleBlock(t)
	page = docs.Page{URL: d.url, Title: cmp.Or(withoutSiteName(d.Title), d.url), Language: d.language}
	if title >= 0 {
		page.Title = d.blocks[title].text
	}
	s := sectionWriter{section: docs.Section{Heading: page.Title, Level: 1}}
	for i, isDropped := range t.boilerplate(d, title) {
		switch b := &d.blocks[i]; {
		case isDropped:
			continue
		case i == title:
			s.addReferences(b)
		case b.anchor != "":
			page.Sections = append(page.Sections, s.take())
			s.section = docs.Section{Heading: b.text, Level: max(b.level, 2), Anchor: b.anchor}
			s.addReferences(b)
		default:
			s.write(b)
		}
		ok = true
	}
	page.Sections = append(page.Sections, s.take())
	return page, ok
}

// titleBlock returns the index of the page's title among its blocks, or -1. That
// is the heading with which the title element starts, or else the first h1.
// A heading that the template repeats is the site's name, unless the title element has nothing else.
func (d *Document) titleBlock(t *template) int {
	best, ownTitle := -1, withoutSiteName(d.Title)
	for i := range d.blocks {
		b := &d.blocks[i]
		if b.level == 0 {
			continue
		}
		repeats, isNamed := t.has(b), d.titleStartsWith(b.text)
		switch {
		case repeats && (b.plain == 0 || b.text != ownTitle):
		case isNamed && !repeats && (best < 0 || b.level == 1):
			return i
		case (isNamed || b.level == 1) && (best < 0 || t.has(&d.blocks[best])):
			best = i
		}
	}
	return best
}

func (d *Document) titleStartsWith(heading string) bool {
	rest, ok := strings.CutPrefix(d.Title, heading)
	return ok && (rest == "" || slices.ContainsFunc(titleSeparators[:], func(s string) bool { return strings.HasPrefix(rest, s) }))
}

func withoutSiteName(title string) string {
	for _, separator := range titleSeparators {
		if i := strings.LastIndex(title, separator); i > 0 {
			return title[:i]
		}
	}
	return title
}

// sectionWriter joins the blocks of one section.
type sectionWriter struct {
	section        docs.Section
	text, markdown []byte
}

// addReferences gives the section a block's ids, terms and links, but not its text.
func (s *sectionWriter) addReferences(b *block) {
	for _, id := range b.ids {
		if id != s.section.Anchor {
			s.section.Aliases = append(s.section.Aliases, id)
		}
	}
	s.section.Terms = append(s.section.Terms, b.terms...)
	s.section.Links = append(s.section.Links, b.links...)
}

func (s *sectionWriter) write(b *block) {
	s.addReferences(b)
	if len(s.text) > 0 {
		s.text, s.markdown = append(s.text, '\n'), append(s.markdown, '\n')
		if !b.tight {
			s.markdown = append(s.markdown, '\n')
		}
	}
	s.text = append(s.text, b.text...)
	if b.level > 0 {
		s.markdown = append(append(append(s.markdown, "**"...), b.markdown...), "**"...)
	} else {
		s.markdown = append(s.markdown, b.markdown...)
	}
}

func (s *sectionWriter) take() docs.Section {
	s.section.Text, s.section.Markdown = string(s.text), string(s.markdown)
	s.text, s.markdown = s.text[:0], s.markdown[:0]
	return s.section
}
