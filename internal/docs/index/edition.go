package index

import (
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
)

// An edition is one version of the docs in one language. Either label may be empty.
type edition struct{ version, language string }

// editions tells which version and language each section is in.
type editions struct {
	all    []edition
	ofPage []int // an index into all
	// earlier gives, for each section, the same section in the previous version, in the order of
	// the sources. A section that has none gives itself. earlier is nil if there is only one
	// edition.
	earlier []uint32
}

func newEditions(c *catalog) editions {
	var e editions
	numbers := make(map[edition]int)
	for i := range c.pages {
		own := edition{c.pages[i].Version, strings.ReplaceAll(c.pages[i].Language, "_", "-")}
		n, ok := numbers[own]
		if !ok {
			n, e.all = len(e.all), append(e.all, own)
			numbers[own] = n
		}
		e.ofPage = append(e.ofPage, n)
	}
	if len(e.all) > 1 {
		e.earlier = earlierSections(c)
	}
	return e
}

// earlierSections computes editions.earlier. Two sections are the same if they have the same path
// and anchor or, as when a page has moved, the same title, heading and text.
func earlierSections(c *catalog) []uint32 {
	type identity struct{ language, path, anchor, title, heading, text string }
	latest := make(map[identity]uint32)
	earlier := make([]uint32, len(c.sections))
	for i, s := range c.sections {
		n, page := uint32(i), c.page(uint32(i))
		earlier[n] = n
		place := identity{language: page.Language, path: plainURL("/" + page.Path), anchor: s.Anchor}
		words := identity{language: page.Language, title: page.Title, heading: s.Heading, text: s.Text}
		for _, id := range [...]identity{words, place} {
			if same, ok := latest[id]; ok && areVersions(c.page(same), page) {
				earlier[n] = same
			}
			latest[id] = n
		}
	}
	return earlier
}

// areVersions reports whether two pages that share a section can be versions of one page. Their
// version labels must differ. A page without a label may belong to an unrelated manual that
// happens to use the same path, such as index.html, so in that case the titles must be equal too.
func areVersions(a, b *docs.Page) bool {
	return a.Version != b.Version && (a.Version != "" && b.Version != "" || a.Title == b.Title)
}

// choose appends to chosen, for each edition, whether q wants it. If q asks for a version or a
// language that no page has, it gets the pages that have no such label.
func (e *editions) choose(chosen []bool, q docs.Query) []bool {
	version, language := q.Version, strings.ReplaceAll(q.Language, "_", "-")
	if !slices.ContainsFunc(e.all, func(own edition) bool { return strings.EqualFold(own.version, version) }) {
		version = ""
	}
	if !slices.ContainsFunc(e.all, func(own edition) bool { return sameLanguage(own.language, language) }) {
		language = ""
	}
	for _, own := range e.all {
		chosen = append(chosen, (q.Version == "" || strings.EqualFold(own.version, version)) &&
			(q.Language == "" || sameLanguage(own.language, language)))
	}
	return chosen
}

// sameLanguage reports whether two tags match. pt-BR matches pt, in either order, but not pt-PT.
func sameLanguage(a, b string) bool {
	return strings.EqualFold(a, b) || strings.EqualFold(primaryLanguage(a), b) || strings.EqualFold(a, primaryLanguage(b))
}
