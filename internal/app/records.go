package app

import (
	"context"
	"fmt"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/feed"
	"github.com/dowser-search/dowser/internal/records/httpdal"
	"github.com/dowser-search/dowser/internal/records/livesql"
	"github.com/dowser-search/dowser/internal/records/memory"
)

func (a *App) openRecords() (*records.Service, error) {
	cluster, err := a.openCluster()
	if err != nil {
		return nil, err
	}
	categories := make([]records.Category, len(a.Config.Categories))
	for i := range categories {
		cfg, category := &a.Config.Categories[i], &categories[i]
		source := &Source{Name: cfg.Name, Category: cfg}
		category.Name = cfg.Name
		category.URLStart, _ = cfg.SplitURL()
		switch {
		case cfg.HTTP != nil:
			openHTTP(source, category)
		case cfg.LiveSQL != nil:
			err = a.openLiveSQL(source, category)
		case cfg.Engine == config.EngineOpenSearch:
			a.openInCluster(cluster, source, category)
		default:
			err = a.openInMemory(source, category)
		}
		if err != nil {
			return nil, categoryError(cfg, err)
		}
		a.Sources = append(a.Sources, source)
	}
	return records.NewService(categories), nil
}

func categoryError(c *config.Category, err error) error {
	return fmt.Errorf("%s: category %s: %w", c.At, c.Name, err)
}

func (a *App) openInMemory(source *Source, category *records.Category) error {
	rows, err := feed.New(source.Category, source.counting(a.log))
	if err != nil {
		return err
	}
	index := memory.New()
	source.Health = a.Board.Add(source.Name)
	source.Load = func(ctx context.Context) error { return rows.Once(ctx, index, source.Health) }
	source.keepFresh = func(ctx context.Context) { rows.Run(ctx, index, source.Health) }
	category.Backend, category.Source = index, source.Health
	return nil
}

func openHTTP(source *Source, category *records.Category) {
	backend := httpdal.New(source.Category)
	source.Load = backend.Reach
	category.Backend, category.Timeout = backend, source.Category.HTTP.Timeout
}

func (a *App) openLiveSQL(source *Source, category *records.Category) error {
	backend, err := livesql.New(source.Category, a.log)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, backend.Close)
	source.Health = a.Board.Add(source.Name)
	source.Load = func(ctx context.Context) error { return backend.Once(ctx, source.Health) }
	source.keepFresh = func(ctx context.Context) { backend.Run(ctx, source.Health) }
	category.Backend, category.Source, category.Timeout = backend, source.Health, source.Category.LiveSQL.Timeout
	return nil
}
