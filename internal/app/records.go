package app

import (
	"context"
	"fmt"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/feed"
	"github.com/dowser-search/dowser/internal/records/httpdal"
	"github.com/dowser-search/dowser/internal/records/livesql"
	"github.com/dowser-search/dowser/internal/records/memory"
	"github.com/dowser-search/dowser/internal/records/opensearch"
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
			return nil, fmt.Errorf("%s: category %s: %w", cfg.At, cfg.Name, err)
		}
		a.Sources = append(a.Sources, source)
	}
	return records.NewService(categories), nil
}

func (a *App) openInMemory(source *Source, category *records.Category) error {
	rows, err := feed.New(source.Category, a.log)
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

// openCluster returns the one backend of all the categories in OpenSearch, or nil if there are none.
func (a *App) openCluster() (*opensearch.Backend, error) {
	var held []*config.Category
	for i := range a.Config.Categories {
		if category := &a.Config.Categories[i]; category.Engine == config.EngineOpenSearch {
			held = append(held, category)
		}
	}
	if len(held) == 0 {
		return nil, nil
	}
	cluster, err := opensearch.Connect(*a.Config.OpenSearch)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, func() { _ = cluster.Close() })
	return cluster.Backend(held), nil
}

// openInCluster sets no Source on the category: each answer from the cluster says how old its data is.
func (a *App) openInCluster(cluster *opensearch.Backend, source *Source, category *records.Category) {
	source.Health = a.Board.Add(source.Name)
	source.Load = func(ctx context.Context) error { return cluster.Check(ctx, source.Name, source.Health) }
	source.keepFresh = func(ctx context.Context) { cluster.Watch(ctx, source.Name, source.Health) }
	category.Backend, category.Timeout = cluster, a.Config.OpenSearch.Timeout
}

// Sample reads the first rows of a category's file or query, to see that `sync` could read them all.
func (a *App) Sample(ctx context.Context, category *config.Category) error {
	rows, err := feed.New(category, a.log)
	if err != nil {
		return err
	}
	return rows.Once(ctx, sampler{}, new(health.Board).Add(category.Name))
}

// sampler is a store that keeps nothing, and soon stops reading.
type sampler struct{ records.Store }

func (sampler) Replace(_ context.Context, rows records.Rows) error {
	left := 1000
	for _, err := range rows {
		if left--; err != nil || left == 0 {
			return err
		}
	}
	return nil
}
