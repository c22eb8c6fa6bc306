package app

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
)

// Source is where a category or the docs come from.
type Source struct {
	Name string
	// Category is nil for the docs.
	Category *config.Category
	// Health is nil where there is nothing to load.
	Health *health.Source
	// Load reads the source once or, where there is nothing to load, sees that it answers.
	Load func(context.Context) error
	// keepFresh loads the source again and again, until its context ends.
	keepFresh func(context.Context)
	// warnings counts those that the source has logged.
	warnings atomic.Int64
}

// Load loads the sources side by side, once, and returns the outcome of each.
func Load(ctx context.Context, sources []*Source) []error {
	outcomes := make([]error, len(sources))
	var loading sync.WaitGroup
	for i, source := range sources {
		loading.Go(func() { outcomes[i] = source.Load(ctx) })
	}
	loading.Wait()
	return outcomes
}

// Warnings counts what the source has logged as amiss, such as the files or rows that a load left out.
func (s *Source) Warnings() int { return int(s.warnings.Load()) }

// counting returns the logger for the source's loads.
func (s *Source) counting(log *slog.Logger) *slog.Logger {
	return slog.New(warningCounter{log.Handler(), &s.warnings})
}

type warningCounter struct {
	slog.Handler
	count *atomic.Int64
}

func (c warningCounter) Handle(ctx context.Context, record slog.Record) error {
	if record.Level == slog.LevelWarn {
		c.count.Add(1)
	}
	return c.Handler.Handle(ctx, record)
}

func (c warningCounter) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningCounter{c.Handler.WithAttrs(attrs), c.count}
}
