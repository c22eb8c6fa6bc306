// Package source turns the configured folders, files and sites into pages,
// and notices when they change.
package source

import (
	"context"
	"slices"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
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
		set.sources = append(set.sources, &source{reader: &local{config: cfg}, config: cfg})
	}
	return set
}

// Read returns the pages of all sources, in their order; the caller must not
// alter their sections. A source that has not changed is not read again. A
// problem is a file or page that was left out; an error is a whole source.
func (s *Set) Read(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	var pages []docs.Page
	var problems []docs.Problem
	var failure error
	for _, source := range s.sources {
		if source.isStale() {
			source.read(ctx)
		}
		pages, problems = append(pages, source.pages...), append(problems, source.problems...)
		if failure == nil {
			failure = source.err
		}
	}
	if failure != nil {
		return nil, problems, failure
	}
	return pages, problems, nil
}

// Changed reports whether a file has changed or a site is due for a refresh.
// It costs a stat for each file.
func (s *Set) Changed() bool { return slices.ContainsFunc(s.sources, (*source).isStale) }

func (s *source) isStale() bool { return !s.done || s.Changed() }

func (s *source) read(ctx context.Context) {
	s.pages, s.problems, s.err = s.Read(ctx)
	s.done = ctx.Err() == nil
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
