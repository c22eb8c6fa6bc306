package index

import (
	"net/url"
	"strings"
	"sync"

	"github.com/dowser-search/dowser/internal/docs"
)

// A catalog numbers the sections of all pages in order, and finds them by URL.
type catalog struct {
	pages    []docs.Page
	sections []*docs.Section
	pageOf   []uint32 // by section
	firstOf  []uint32 // by page
	// byAddress is made on first use, since a search has no need of it.
	byAddress func() map[address]uint32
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
	c.byAddress = sync.OnceValue(c.addresses)
	return c
}

func (c *catalog) page(section uint32) *docs.Page { return &c.pages[c.pageOf[section]] }

func (c *catalog) url(section uint32) string {
	page, anchor := c.page(section).URL, c.sections[section].Anchor
	if anchor == "" {
		return page
	}
	return page + "#" + (&url.URL{Fragment: anchor}).EscapedFragment()
}

// An address is a URL without what differs between spellings of it.
type address struct{ page, anchor string }

func addressOf(rawURL string) address {
	page, anchor, _ := strings.Cut(rawURL, "#")
	if _, rest, ok := strings.Cut(page, "://"); ok {
		page = rest
	}
	for _, ending := range [...]string{".html", ".htm", ".mdx", ".md", "/index", "/"} {
		page = strings.TrimSuffix(page, ending)
	}
	return address{unescaped(page), unescaped(anchor)}
}

func (c *catalog) addresses() map[address]uint32 {
	all := make(map[address]uint32, 2*len(c.sections))
	claim := func(a address, section uint32) {
		if _, taken := all[a]; !taken {
			all[a] = section
		}
	}
	for i := range uint32(len(c.sections)) {
		claim(addressOf(c.url(i)), i)
	}
	for i := range c.pages {
		page, first := addressOf(c.pages[i].URL).page, c.firstOf[i]
		for j, s := range c.pages[i].Sections {
			claim(address{page: page}, first)
			for _, alias := range s.Aliases {
				claim(address{page, alias}, first+uint32(j))
			}
		}
	}
	return all
}

// linkTexts returns, by section, the texts of the links that lead to it from other sections.
func (c *catalog) linkTexts() [][]string {
	texts := make([][]string, len(c.sections))
	byAddress := c.byAddress()
	for from, s := range c.sections {
		for _, link := range s.Links {
			if to, ok := byAddress[addressOf(link.URL)]; ok && int(to) != from {
				texts[to] = append(texts[to], link.Text)
			}
		}
	}
	return texts
}

// count returns how many things the list of k could hold.
func (c *catalog) count(k key) int {
	if k.kind() == kindPageStem {
		return len(c.pages)
	}
	return len(c.sections)
}
