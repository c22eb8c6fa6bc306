// Package source turns the configured folders, files and sites into pages,
// and notices when they change.
package source

import (
	"cmp"
	"context"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/crawl"
)

// reader is one kind of source.
type reader interface {
	Read(ctx context.Context) (docs.Harvest, error)
	Watch(ctx context.Context)
}

// Source is a folder, a file or a site. It is not safe for concurrent use.
type Source struct {
	reader reader
	config config.DocsSource
}

// New returns a source that has read nothing yet.
func New(cfg config.DocsSource) *Source {
	if cfg.Crawl != "" {
		return &Source{crawl.New(cfg), cfg}
	}
	return &Source{newWatched(cfg), cfg}
}

// Read returns the source's pages, whose sections the caller must not alter.
// An error is a whole source that could not be read.
func (s *Source) Read(ctx context.Context) (docs.Harvest, error) {
	harvest, err := s.reader.Read(ctx)
	for i := range harvest.Pages {
		page := &harvest.Pages[i]
		page.Version, page.Language = cmp.Or(s.config.Version, page.Version), cmp.Or(s.config.Language, page.Language)
	}
	return harvest, err
}

// Watch returns once the source's files have changed and settled, or ctx ends.
func (s *Source) Watch(ctx context.Context) { s.reader.Watch(ctx) }

// ReadAll reads the sources once, and returns their pages in order, with what was left out of them.
func ReadAll(ctx context.Context, sources []config.DocsSource) ([]docs.Page, []docs.Problem, error) {
	var pages []docs.Page
	var problems []docs.Problem
	for _, cfg := range sources {
		harvest, err := New(cfg).Read(ctx)
		pages, problems = append(pages, harvest.Pages...), append(problems, harvest.Problems...)
		if err != nil {
			return nil, problems, err
		}
	}
	return pages, problems, nil
}
