package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/artefact"
	"github.com/dowser-search/dowser/internal/docs/index"
	"github.com/dowser-search/dowser/internal/docs/source"
)

// errNoPages keeps a folder that is being replaced from emptying the index.
var errNoPages = errors.New("the documentation sources hold no pages")

// Summary is what went into an artefact, and what did not.
type Summary struct {
	Pages, Sections int
	Problems        []docs.Problem
}

// Build reads the sources and writes their artefact to out.
func Build(ctx context.Context, cfg config.Docs, out string, log *slog.Logger) (Summary, error) {
	pages, problems, err := read(ctx, source.New(cfg.Sources), log)
	summary := Summary{Pages: len(pages), Problems: problems}
	for i := range pages {
		summary.Sections += len(pages[i].Sections)
	}
	if err != nil {
		return summary, err
	}
	return summary, artefact.WriteFile(out, pages, cfg.Synonyms)
}

func read(ctx context.Context, sources *source.Set, log *slog.Logger) ([]docs.Page, []docs.Problem, error) {
	pages, problems, err := sources.Read(ctx)
	for _, problem := range problems {
		log.Warn("documentation left out", "problem", problem.String())
	}
	if err == nil && len(pages) == 0 {
		err = errNoPages
	}
	return pages, problems, err
}

func sourceLoader(cfg config.Docs, log *slog.Logger) loader {
	sources := source.New(cfg.Sources)
	return func(ctx context.Context) (*index.Index, error) {
		if !sources.Changed() {
			return nil, artefact.ErrUnchanged
		}
		pages, _, err := read(ctx, sources, log)
		if len(pages) == 0 || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		return index.Build(pages, cfg.Synonyms), err
	}
}

func artefactLoader(cfg config.Docs) loader {
	origin := artefact.NewOrigin(cfg.Artefact)
	return func(ctx context.Context) (x *index.Index, err error) {
		data, err := origin.Fetch(ctx)
		if err == nil {
			x, err = artefact.Open(data, cfg.Synonyms)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", withoutSecrets(cfg.Artefact), err)
		}
		return x, nil
	}
}

// withoutSecrets drops a URL's password and query, which may be a signature.
func withoutSecrets(location string) string {
	if u, err := url.Parse(location); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return location
}
