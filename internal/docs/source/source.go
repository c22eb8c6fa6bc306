// Package source turns the configured folders, files and sites into pages,
// and notices when they change.
package source

import (
	"context"
	"errors"
	"slices"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/crawl"
)

// reader is one source.
type reader interface {
	Read(ctx context.Context) ([]docs.Page, []docs.Problem, error)
	// Changed reports whether a new Read may give another outcome than the last.
	Changed() bool
}

// Set is the sources of one index. It is not safe for concurrent use.
type Set struct {
	sources []*source
}

// source is a reader with the outcome of its last read.
type source struct {
	reader
	config   config.DocsSource
	done     bool
	pages    []docs.Page
	problems []docs.Problem
	err      error
}

// New returns a set that has read nothing yet.
func New(sources []config.DocsSource) *Set {
	set := &Set{}
	for _, cfg := range sources {
		var r reader = &local{config: cfg}
		if cfg.Crawl != "" {
			r = crawl.New(cfg)
		}
		set.sources = append(set.sources, &source{reader: r, config: cfg})
	}
	return set
}

// Read returns the pages of all sources, in their order; the caller must not
// alter their sections. A source that has not changed is not read again. A
// problem is a file or page that was left out. An error is a whole source that
// could not be read. The pages hold what such a source last gave, as they do
// for one that has nothing left but problems.
func (s *Set) Read(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	var pages []docs.Page
	var problems []docs.Problem
	var failure error
	for _, source := range s.sources {
		if source.isStale() {
			source.read(ctx)
		}
		pages, problems = append(pages, source.pages...), append(problems, source.problems...)
		failure = errors.Join(failure, source.err)
	}
	return pages, problems, failure
}

// Changed reports whether a file has changed or a site is due for a refresh.
// It costs a stat for each file.
func (s *Set) Changed() bool { return slices.ContainsFunc(s.sources, (*source).isStale) }

func (s *source) isStale() bool { return !s.done || s.Changed() }

func (s *source) read(ctx context.Context) {
	pages, problems, err := s.Read(ctx)
	s.problems, s.err, s.done = problems, err, ctx.Err() == nil
	if isAllBroken := len(pages) == 0 && len(problems) > 0; err != nil || isAllBroken {
		return
	}
	s.pages = pages
	for i := range s.pages {
		page := &s.pages[i]
		if s.config.Version != "" {
			page.Version = s.config.Version
		}
		if s.config.Language != "" {
			page.Language = s.config.Language
		}
	}
}
