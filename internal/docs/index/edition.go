package index

import (
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
)

type edition struct{ version, language string }

// editions tells which version and language each section is in.
type editions struct {
	all    []edition
	ofPage []int
	// earlier leads from a section to the same one in the source before; a first one leads to itself.
	// It is nil where there is only one edition.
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

// earlierSections takes two sections for one where they have the same place in
// their sources or, as when a page has moved, the same words.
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
			if twin, ok := latest[id]; ok && areVersions(c.page(twin), page) {
				earlier[n] = twin
			}
			latest[id] = n
		}
	}
	return earlier
}

// areVersions wants the same title of a page with no version, which may be
// from quite another manual: every source has an index page.
func areVersions(a, b *docs.Page) bool {
	return a.Version != b.Version && (a.Version != "" && b.Version != "" || a.Title == b.Title)
}

// choose appends to chosen, for each edition, whether it answers q.
// Where no page has the label that is asked for, those without one answer.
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

// sameLanguage takes pt-BR for pt and the reverse, but not for pt-PT.
func sameLanguage(a, b string) bool {
	return strings.EqualFold(a, b) || strings.EqualFold(primaryLanguage(a), b) || strings.EqualFold(a, primaryLanguage(b))
}
