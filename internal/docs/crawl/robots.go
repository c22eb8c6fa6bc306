package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/jimsmart/grobotstxt"
)

// maxRobotsBytes is as much as RFC 9309 asks a crawler to read.
const maxRobotsBytes = 500 << 10

// robots is a site's robots.txt. The empty one allows everything.
type robots string

// fetchRobots follows RFC 9309: a file that is absent allows everything, and
// one that cannot be reached allows nothing.
func (c *crawl) fetchRobots(ctx context.Context) (robots, error) {
	address := c.scope.root.ResolveReference(&url.URL{Path: "/robots.txt"})
	for range maxRedirects {
		answer, err := c.client.get(ctx, address.String(), nil, c.site.limits.pageBytes)
		if err != nil {
			return "", fmt.Errorf("robots.txt: %w", err)
		}
		if answer.status == http.StatusOK {
			return robots(answer.body[:min(len(answer.body), maxRobotsBytes)]), nil
		}
		location := answer.header.Get("Location")
		if address, err = address.Parse(location); err != nil || location == "" {
			break
		}
		if address = normalize(address); c.scope.isForeign(address) {
			return "", fmt.Errorf("robots.txt redirects to %s: if the site has moved, crawl it there", address)
		}
	}
	return "", nil
}

func (r robots) allows(u *url.URL) bool {
	return r == "" || grobotstxt.AgentAllowed(string(r), agent, u.String())
}

func (r robots) sitemaps() []string { return grobotstxt.Sitemaps(string(r)) }

// delay returns the Crawl-delay for us, or else the one for everyone.
func (r robots) delay() time.Duration {
	const longest = time.Minute
	d := delays{byAgent: map[string]time.Duration{}}
	grobotstxt.Parse(string(r), &d)
	own, ok := d.byAgent[strings.ToLower(agent)]
	if !ok {
		own = d.byAgent["*"]
	}
	return min(own, longest)
}

// delays collects Crawl-delay lines, which the standard and so the library leave out.
type delays struct {
	byAgent map[string]time.Duration
	group   []string
	inRules bool
}

func (d *delays) HandleUserAgent(_ int, name string) {
	if d.inRules {
		d.group, d.inRules = nil, false
	}
	d.group = append(d.group, strings.ToLower(name))
}

func (d *delays) HandleUnknownAction(_ int, action, value string) {
	d.inRules = true
	if delay, err := time.ParseDuration(value + "s"); err == nil && strings.EqualFold(action, "crawl-delay") {
		for _, name := range d.group {
			d.byAgent[name] = delay
		}
	}
}

func (d *delays) HandleAllow(int, string)    { d.inRules = true }
func (d *delays) HandleDisallow(int, string) { d.inRules = true }
func (*delays) HandleSitemap(int, string)    {}
func (*delays) HandleRobotsStart()           {}
func (*delays) HandleRobotsEnd()             {}
