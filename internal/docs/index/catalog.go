package index

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/fold"
)

// A catalog numbers the sections of all pages in order, and finds them by URL.
type catalog struct {
	pages    []docs.Page
	sections []*docs.Section
	pageOf   []uint32 // by section
	firstOf  []uint32 // by page, and one more that ends the last
	// addressBook is made on first use, since a search has no need of it.
	addressBook func() addressBook
}

func newCatalog(pages []docs.Page) *catalog {
	c := &catalog{pages: pages}
	for i := range pages {
		c.firstOf = append(c.firstOf, uint32(len(c.sections)))
		for j := range pages[i].Sections {
			c.sections = append(c.sections, &pages[i].Sections[j])
			c.pageOf = append(c.pageOf, uint32(i))
		}
	}
	c.firstOf = append(c.firstOf, uint32(len(c.sections)))
	c.addressBook = sync.OnceValue(c.newAddressBook)
	return c
}

func (c *catalog) page(section uint32) *docs.Page { return &c.pages[c.pageOf[section]] }

func (c *catalog) url(section uint32) string {
	page, anchor := c.page(section).URL, c.sections[section].Anchor
	if anchor == "" {
		return page
	}
	return page + "#" + escapeAnchor(anchor)
}

// escapeAnchor leaves the letters of all scripts as they are, as a browser's address bar does.
func escapeAnchor(anchor string) string {
	var escaped strings.Builder
	for _, r := range anchor {
		if fold.InWord(r) || r == '-' {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString((&url.URL{Fragment: string(r)}).EscapedFragment())
		}
	}
	return escaped.String()
}

// An addressBook finds sections by URL.
type addressBook struct {
	pages    map[string]uint32 // by URL, and by plainURL
	sections map[anchorOnPage]uint32
}

type anchorOnPage struct {
	page   uint32
	anchor string
}

// plainURL drops what differs between the spellings of a page's URL: the scheme, the query, and
// what docs.PageKey drops.
func plainURL(page string) string {
	if _, rest, ok := strings.Cut(page, "://"); ok {
		page = rest
	}
	page, _, _ = strings.Cut(page, "?")
	return docs.Unescaped(docs.PageKey(page))
}

// newAddressBook lets the first page or section with an address keep it, by going through them
// backwards. Exact URLs and anchors are entered last, so that they win over plain URLs and
// aliases.
func (c *catalog) newAddressBook() addressBook {
	b := addressBook{make(map[string]uint32), make(map[anchorOnPage]uint32, 2*len(c.sections))}
	for i, s := range slices.Backward(c.sections) {
		for _, alias := range s.Aliases {
			b.sections[anchorOnPage{c.pageOf[i], alias}] = uint32(i)
		}
		b.pages[plainURL(c.page(uint32(i)).URL)] = c.pageOf[i]
	}
	for i, s := range slices.Backward(c.sections) {
		b.sections[anchorOnPage{c.pageOf[i], s.Anchor}] = uint32(i)
		b.pages[c.page(uint32(i)).URL] = c.pageOf[i]
	}
	return b
}

// locate returns the section that a URL opens, and whether the URL names its whole page.
func (c *catalog) locate(rawURL string) (section uint32, wholePage, ok bool) {
	book := c.addressBook()
	if page, ok := book.pages[rawURL]; ok {
		return c.firstOf[page], true, true
	}
	pageURL, anchor, _ := strings.Cut(rawURL, "#")
	page, ok := book.pages[pageURL]
	if !ok {
		page, ok = book.pages[plainURL(pageURL)]
	}
	if !ok {
		return 0, false, false
	}
	if anchor == "" {
		return c.firstOf[page], true, true
	}
	section, ok = book.sections[anchorOnPage{page, docs.Unescaped(anchor)}]
	return section, false, ok
}

// backlinks describes the links that lead to each section and page.
type backlinks struct {
	texts [][]string // by section, of the links to it from other sections
	pages []int      // by page, how many others link to it
}

func (c *catalog) backlinks() backlinks {
	b := backlinks{make([][]string, len(c.sections)), make([]int, len(c.pages))}
	counted := make([]*docs.Page, len(c.pages)) // the page whose link to each was counted last
	for from, s := range c.sections {
		for _, link := range s.Links {
			to, _, ok := c.locate(link.URL)
			if !ok || int(to) == from {
				continue
			}
			b.texts[to] = append(b.texts[to], link.Text)
			if page, source := c.pageOf[to], c.page(uint32(from)); source != c.page(to) && counted[page] != source {
				counted[page] = source
				b.pages[page]++
			}
		}
	}
	return b
}

// idCount returns the number of pages if k lists pages, and otherwise the number of sections.
func (c *catalog) idCount(k key) int {
	if k.kind() == kindPageStem {
		return len(c.pages)
	}
	return len(c.sections)
}
