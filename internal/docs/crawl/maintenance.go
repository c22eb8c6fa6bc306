package crawl

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
)

var errStandIn = errors.New("the site answers every URL with the same page, as during maintenance")

// A likeness is what the copies of a page have in common.
type likeness func(*resource) string

// likenesses has the title too, since such a page may show the time or a request's id.
var likenesses = []likeness{
	func(r *resource) string { return string(r.sum[:]) },
	func(r *resource) string {
		if r.html == nil {
			return string(r.sum[:])
		}
		return r.html.Title
	},
}

// foundStandIn reports whether one page has taken the place of the whole site:
// the crawl found no other, and two pages that used to differ both give it now.
// A site that has really shrunk to one page answers 404 for the rest.
func (c *crawl) foundStandIn(ctx context.Context) bool {
	return slices.ContainsFunc(likenesses, func(like likeness) bool {
		only, ok := c.onlyLikeness(like)
		if !ok {
			return false
		}
		first, second, ok := c.site.unlikePages(like)
		return ok && c.gives(ctx, first, like, only) && c.gives(ctx, second, like, only)
	})
}

// onlyLikeness passes over the lists that were kept from the last crawl.
func (c *crawl) onlyLikeness(like likeness) (only string, ok bool) {
	for t, r := range c.fetched {
		if r.redirect != "" || t.role != rolePage && r == c.site.known[t] {
			continue
		}
		if ok && like(r) != only {
			return "", false
		}
		only, ok = like(r), true
	}
	return only, ok
}

// unlikePages returns two pages that differed at the last crawl.
func (s *Site) unlikePages(like likeness) (first, second target, ok bool) {
	pages := slices.SortedFunc(maps.Keys(s.known), func(a, b target) int { return strings.Compare(a.url, b.url) })
	pages = slices.DeleteFunc(pages, func(t target) bool { return t.role != rolePage || s.known[t].redirect != "" })
	for _, t := range pages {
		if like(s.known[t]) != like(s.known[pages[0]]) {
			return pages[0], t, true
		}
	}
	return first, second, false
}

// gives asks for the page if nothing led the crawl to it.
func (c *crawl) gives(ctx context.Context, t target, like likeness, want string) bool {
	r := c.fetched[t]
	if u, ok := locate(t.url, ""); r == nil && ok && c.robots.allows(u) {
		r, _ = c.fetch(ctx, t, c.budget.Next()) // a page that fails gives nothing
	}
	if r != nil && r.redirect != "" {
		if next, ok := locate(t.url, r.redirect); ok {
			_, r = c.destination(next.String())
		}
	}
	return r != nil && like(r) == want
}
