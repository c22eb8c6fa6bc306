// Package crawl reads a published site through its llms.txt, its sitemap and
// its links, without leaving the origin and path that it was given.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
)

// limits bound one crawl.
type limits struct {
	pages     int
	pageBytes int64
	listBytes int64 // of an llms.txt, a sitemap or an OpenAPI file
	allBytes  int64
	request   time.Duration
	crawl     time.Duration
	// pause is the longest Retry-After that is waited out. A longer one ends the crawl.
	pause   time.Duration
	backoff time.Duration
}

var defaultLimits = limits{
	pages: 10_000, pageBytes: 16 << 20, listBytes: 64 << 20, allBytes: 2 << 30,
	request: time.Minute, crawl: 30 * time.Minute, pause: 2 * time.Minute, backoff: 250 * time.Millisecond,
}

const (
	defaultRefresh = time.Hour
	// firstRetry is the pause after a crawl that failed; it doubles with each further failure.
	firstRetry = 5 * time.Second
)

// Site is a crawled source. It is not safe for concurrent use.
type Site struct {
	config config.DocsSource
	limits limits
	// known is what earlier crawls fetched: it makes requests conditional, and stands in during an outage.
	known map[target]*resource
	due   time.Time
	retry time.Duration
}

// New returns a site that has not been crawled yet.
func New(cfg config.DocsSource) *Site {
	site := &Site{config: cfg, limits: defaultLimits, retry: firstRetry}
	site.limits.pages = cmp.Or(cfg.MaxPages, defaultLimits.pages)
	return site
}

// Changed reports whether it is time to crawl again.
func (s *Site) Changed() bool { return !time.Now().Before(s.due) }

// Read crawls the site. It fails if robots.txt cannot be reached, no page is
// found, or one page stands in for all.
func (s *Site) Read(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	scope, err := newScope(s.config)
	if err != nil {
		return nil, nil, err
	}
	bounded, cancel := context.WithTimeoutCause(ctx, s.limits.crawl, fmt.Errorf("the crawl took over %v", s.limits.crawl))
	defer cancel()
	c := newCrawl(s, scope)
	defer c.client.close()
	pages, err := c.run(bounded)
	if err = cmp.Or(ctx.Err(), err); err == nil && len(pages) == 0 {
		err = c.whyEmpty()
	}
	s.schedule(err != nil || c.wasInterrupted, c.client.resumeAt())
	if err != nil {
		return nil, c.problems, fmt.Errorf("crawl %s: %w", scope.start, err)
	}
	s.known = c.fetched
	return pages, c.problems, nil
}

func (s *Site) schedule(failed bool, notBefore time.Time) {
	pause := cmp.Or(s.config.Refresh, defaultRefresh)
	if failed {
		pause = min(pause, s.retry)
		s.retry = 2 * pause
	} else {
		s.retry = firstRetry
	}
	if s.due = time.Now().Add(pause); s.due.Before(notBefore) {
		s.due = notBefore
	}
}

func (c *crawl) whyEmpty() error {
	if len(c.problems) == 0 {
		return errors.New("no page has any text; pages that need JavaScript to show theirs cannot be read")
	}
	return fmt.Errorf("no page could be read: %s", c.problems[0])
}
