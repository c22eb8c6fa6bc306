package app

import (
	"context"
	"errors"
	"log/slog"

	"github.com/dowser-search/dowser/internal/auth"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/feed"
	"github.com/dowser-search/dowser/internal/records/opensearch"
)

// openCluster returns the one backend of all the categories in OpenSearch, or nil if there are none.
func (a *App) openCluster() (*opensearch.Backend, error) {
	held := a.inCluster()
	if len(held) == 0 {
		return nil, nil
	}
	cluster, err := a.connect()
	if err != nil {
		return nil, err
	}
	return cluster.Backend(held), nil
}

func (a *App) inCluster() (held []*config.Category) {
	for i := range a.Config.Categories {
		if category := &a.Config.Categories[i]; category.Engine == config.EngineOpenSearch {
			held = append(held, category)
		}
	}
	return held
}

func (a *App) connect() (*opensearch.Cluster, error) {
	cluster, err := opensearch.Connect(*a.Config.OpenSearch)
	if err == nil {
		a.closers = append(a.closers, func() { _ = cluster.Close() })
	}
	return cluster, err
}

// openInCluster sets no Source on the category: each answer from the cluster says how old its data is.
func (a *App) openInCluster(cluster *opensearch.Backend, source *Source, category *records.Category) {
	source.Health = a.Board.Add(source.Name)
	source.Load = func(ctx context.Context) error { return cluster.Check(ctx, source.Name, source.Health) }
	source.keepFresh = func(ctx context.Context) { cluster.Watch(ctx, source.Name, source.Health) }
	category.Backend, category.Timeout = cluster, a.Config.OpenSearch.Timeout
}

// NewSync returns an app with no services, whose sources copy their categories into the cluster.
func NewSync(cfg *config.Config, log *slog.Logger) (*App, error) {
	a := &App{Config: cfg, Verifier: auth.New(nil, log), log: log}
	if err := a.openCopies(); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *App) openCopies() error {
	held := a.inCluster()
	if len(held) == 0 {
		return errors.New(`nothing to sync: no category has "engine: opensearch"`)
	}
	cluster, err := a.connect()
	if err != nil {
		return err
	}
	for _, category := range held {
		rows, err := feed.New(category, a.log)
		if err != nil {
			return categoryError(category, err)
		}
		store, status := cluster.Store(category, a.log), a.Board.Add(category.Name)
		a.Sources = append(a.Sources, &Source{
			Name: category.Name, Category: category, Health: status,
			Load:      func(ctx context.Context) error { return store.Once(ctx, rows, status) },
			keepFresh: func(ctx context.Context) { store.Run(ctx, rows) },
		})
	}
	return nil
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
