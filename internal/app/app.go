// Package app turns a config into running services. It is the only package
// that names every source and backend.
package app

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/access/lookup"
	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/auth"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/library"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
)

// App is the services that one command needs.
type App struct {
	Config   *config.Config
	API      *api.API
	Verifier *auth.Verifier
	Lookups  lookup.Set
	Policy   *access.Policy
	// Docs is nil where there are none, or the command does not use them.
	Docs *docs.Service
	// Board shows every source that has something to load.
	Board health.Board
	// Sources holds the categories' sources in their order, and then that of the docs.
	Sources []*Source

	log     *slog.Logger
	closers []func()
}

// New builds the services for the parts of cfg that a command uses. It reads
// no source and calls nobody, so that one that is down cannot stop the start.
func New(cfg *config.Config, uses config.Use, log *slog.Logger) (*App, error) {
	a := &App{Config: cfg, Verifier: auth.New(cfg.Auth, log), log: log}
	var service *records.Service
	err := a.compileRules(uses)
	if err == nil && uses&config.Records != 0 && len(cfg.Categories) > 0 {
		service, err = a.openRecords()
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	if uses&config.DocsIndex != 0 && cfg.Docs.Configured() {
		a.openDocs()
	}
	a.API = api.New(api.Options{Config: cfg, Verifier: a.Verifier, Policy: a.Policy, Records: service, Docs: a.Docs, Log: log})
	return a, nil
}

func (a *App) compileRules(uses config.Use) (err error) {
	rules := a.Config
	if uses&config.Rules == 0 {
		rules = &config.Config{Product: a.Config.Product}
	}
	if a.Lookups, err = lookup.Open(rules, a.log); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Lookups.Close)
	a.Policy, err = access.Compile(rules, a.Lookups.ByIssuer(), a.log)
	return err
}

func (a *App) openDocs() {
	name := "docs"
	for _, category := range a.Config.Categories {
		if category.Name == name {
			name = "docs/" // No category's name holds a slash, and metrics need each source's to be its own.
		}
	}
	a.Docs = new(docs.Service)
	source := &Source{Name: name, Health: a.Board.Add(name)}
	log := source.counting(a.log)
	source.Load = func(ctx context.Context) error { return library.Once(ctx, a.Config.Docs, a.Docs, source.Health, log) }
	source.keepFresh = func(ctx context.Context) { library.Run(ctx, a.Config.Docs, a.Docs, source.Health, log) }
	a.Sources = append(a.Sources, source)
}

// Start keeps every source fresh in the background, until ctx ends or the app is closed.
func (a *App) Start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	// Fetching the issuers' keys now spares the first caller the wait.
	running.Go(func() {
		if err := a.Verifier.Reach(ctx); err != nil && ctx.Err() == nil {
			a.log.WarnContext(ctx, "an issuer could not be reached", "error", err)
		}
	})
	for _, source := range a.Sources {
		if source.keepFresh != nil {
			running.Go(func() { source.keepFresh(ctx) })
		}
	}
	a.closers = append(a.closers, running.Wait, cancel)
}

// Close stops what Start began, and then releases the connections.
func (a *App) Close() {
	for _, release := range slices.Backward(a.closers) {
		release()
	}
}
