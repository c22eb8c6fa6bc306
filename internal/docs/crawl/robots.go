package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/dowser-search/dowser/internal/docs/folder"
)

// maxRobotsBytes is as much as RFC 9309 asks a crawler to read.
const maxRobotsBytes = 500 << 10

// fetchRobots follows RFC 9309: a file that is absent allows everything, and
// one that cannot be reached allows nothing.
func (c *crawl) fetchRobots(ctx context.Context) (*robotstxt.RobotsData, error) {
	address := c.scope.root.ResolveReference(&url.URL{Path: "/robots.txt"})
	for range maxRedirects {
		answer, err := c.client.get(ctx, address.String(), nil, c.site.limits.pageBytes)
		if err != nil {
			return nil, err
		}
		if answer.status == http.StatusOK {
			text, _ := folder.Text(answer.body[:min(len(answer.body), maxRobotsBytes)])
			// The library refuses rules above the first agent, which the standard ignores.
			return robotstxt.FromString("User-agent: nobody\n" + text)
		}
		location := answer.header.Get("Location")
		if address, err = address.Parse(location); err != nil || location == "" {
			break
		}
		if address = normalize(address); c.scope.isForeign(address) {
			return nil, fmt.Errorf("it redirects to %s: if the site has moved, crawl it there", address)
		}
	}
	return robotstxt.FromString("")
}

// allows tests the path as it is sent and as it reads, since rules are written both ways.
func (c *crawl) allows(u *url.URL) bool {
	decoded := u.Path + strings.TrimPrefix(u.RequestURI(), u.EscapedPath())
	return c.robots.TestAgent(u.RequestURI(), agent) && c.robots.TestAgent(decoded, agent)
}
