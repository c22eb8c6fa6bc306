// Package library keeps the documentation service current, from the
// configured sources or from an artefact, and builds that artefact.
package library

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/artefact"
	"github.com/dowser-search/dowser/internal/docs/index"
	"github.com/dowser-search/dowser/internal/health"
)

// pollInterval is how long a change may go unnoticed.
const pollInterval = time.Second

// A loader returns the next index, or artefact.ErrUnchanged if its last outcome stands.
// It returns both an index and an error where some sources were read and others were not.
type loader func(context.Context) (*index.Index, error)

func newLoader(cfg config.Docs, log *slog.Logger) loader {
	if cfg.Artefact != "" {
		return artefactLoader(cfg)
	}
	return sourceLoader(cfg, log)
}

// Once loads the documentation into service.
func Once(ctx context.Context, cfg config.Docs, service *docs.Service, status *health.Source, log *slog.Logger) error {
	x, err := newLoader(cfg, log)(ctx)
	publish(x, err, service, status)
	return err
}

// Run loads the documentation into service, and again at each change, until
// ctx ends. A load that fails leaves the last good index in place.
func Run(ctx context.Context, cfg config.Docs, service *docs.Service, status *health.Source, log *slog.Logger) {
	load := newLoader(cfg, log)
	for {
		x, err := load(ctx)
		if ctx.Err() != nil {
			return
		}
		if !errors.Is(err, artefact.ErrUnchanged) {
			last := status.Status().Err
			publish(x, err, service, status)
			if err == nil {
				log.Info("documentation loaded", "sections", x.Size())
			} else if last == nil || last.Error() != err.Error() {
				log.Error("documentation not loaded", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
		}
	}
}

func publish(x *index.Index, err error, service *docs.Service, status *health.Source) {
	if x != nil {
		service.Publish(x)
	}
	if err != nil {
		status.Failed(err)
	} else {
		status.Loaded(x.Size(), 0)
	}
}
