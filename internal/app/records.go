package app

import (
	"cmp"
	"fmt"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/feed"
	"github.com/dowser-search/dowser/internal/records/livehttp"
	"github.com/dowser-search/dowser/internal/records/livesql"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/records/memory"
	"github.com/dowser-search/dowser/internal/records/opensearch"
	"github.com/dowser-search/dowser/internal/runner"
)

func (a *App) openRecords() (*records.Service, error) {
	cluster, err := a.openCluster()
	if err != nil {
		return nil, err
	}
	categories := make([]records.Category, len(a.Config.Categories))
	for i := range categories {
		cfg := &a.Config.Categories[i]
		category, err := a.openCategory(cfg, cluster)
		if err != nil {
			return nil, categoryError(cfg, err)
		}
		category.Name = cfg.Name
		category.URLStart, _ = cfg.SplitURL()
		category.Filters = filtersOf(cfg)
		if cfg.HTTP == nil {
			category.Text = cfg.Fields.Text
		}
		categories[i], a.CategorySources = category, append(a.CategorySources, category.Source)
	}
	return records.NewService(categories), nil
}

func filtersOf(cfg *config.Category) (filters []records.FilterField) {
	for _, filter := range cfg.Fields.Filters {
		filters = append(filters, records.FilterField{Name: filter.Field, Values: filter.Values})
	}
	return filters
}

func categoryError(c *config.Category, err error) error {
	return fmt.Errorf("%s: category %s: %w", c.At, c.Name, err)
}

func (a *App) openCategory(cfg *config.Category, cluster *opensearch.Backend) (records.Category, error) {
	live := func(kind, unit string, probe runner.Source) *runner.Monitor {
		return a.Runner.Add(runner.Spec{Name: cfg.Name, Kind: kind, Unit: unit, Role: runner.Live}, probe)
	}
	switch {
	case cfg.HTTP != nil:
		backend := livehttp.New(outbound.New(endpointOptions(cfg.HTTP)), cfg.HTTP.Rows, schemaOf(cfg))
		return records.Category{Backend: backend, Timeout: cfg.HTTP.Timeout, Source: live("http", "", backend)}, nil
	case cfg.LiveSQL != nil:
		backend, err := livesql.New(liveSQLOptions(cfg), &a.pools)
		if err != nil {
			return records.Category{}, err
		}
		return records.Category{Backend: backend, Timeout: cfg.LiveSQL.Timeout, Source: live("live_sql", "", backend)}, nil
	case cfg.Engine == config.EngineOpenSearch:
		source := live("opensearch", "row", cluster.Probe(cfg.Name))
		return records.Category{Backend: cluster, Timeout: a.Config.OpenSearch.Timeout, Source: source}, nil
	}
	return a.openInMemory(cfg)
}

func (a *App) openInMemory(cfg *config.Category) (records.Category, error) {
	folder, err := a.folderOf(cfg)
	if err != nil {
		return records.Category{}, err
	}
	// Of the columns that a scope reads, the first is nearly always the tenant's.
	index := memory.New(folder, cmp.Or(cfg.Scope.Columns()...))
	a.closers = append(a.closers, index.Close)
	rows, err := a.openFeed(cfg, index)
	if err != nil {
		return records.Category{}, err
	}
	if folder != nil {
		a.keepers = append(a.keepers, rows.Keep(index, folder, a.log.With("source", cfg.Name)))
	}
	reads := a.addFeed(copySpec(cfg), rows).reads
	return records.Category{Backend: index, InProcess: true, Source: reads}, nil
}

func schemaOf(cfg *config.Category) mapping.Schema {
	fields := &cfg.Fields
	_, link := cfg.SplitURL()
	var filters []string
	for _, filter := range fields.Filters {
		filters = append(filters, filter.Field)
	}
	return mapping.Schema{
		ID: fields.ID, Title: fields.Title, Subtitle: fields.Subtitle,
		Search: fields.Search, Codes: fields.Codes, Metadata: fields.Metadata, Text: fields.Text,
		Rank: fields.Rank, Scope: cfg.Scope.Columns(), Filters: filters, Link: link,
	}
}

func liveSQLOptions(cfg *config.Category) livesql.Options {
	source := cfg.LiveSQL
	return livesql.Options{
		URL: source.URL, Query: source.Query, Schema: schemaOf(cfg), Role: source.Role, Timeout: source.Timeout,
		SkipProof: cfg.Scope.Kind != config.ScopeSource,
	}
}

// openFeed returns the feed that fills store from a category's `file` or `sql`.
func (a *App) openFeed(cfg *config.Category, store records.Store) (feed.Feed, error) {
	if file := cfg.File; file != nil {
		return feed.NewFile(feed.File{
			Path: file.Path, Schema: schemaOf(cfg), Filters: filtersOf(cfg),
			MaxAge: file.MaxAge, StartsEmpty: cfg.Engine != config.EngineOpenSearch,
		}, store)
	}
	source := cfg.SQL
	return a.feeds.NewSQL(feed.SQL{
		URL: source.URL, Query: source.Query, Schema: schemaOf(cfg), Filters: filtersOf(cfg),
		UpdatedAt: source.UpdatedAt, Deleted: source.Deleted, Refresh: source.Refresh, MaxAge: source.MaxAge,
		Follow: followOptions(source.Follow),
	}, store)
}

func followOptions(cfg *config.Follow) *feed.Follow {
	if cfg == nil {
		return nil
	}
	options := &feed.Follow{Publication: cfg.Publication, Refresh: cfg.Refresh}
	for _, table := range cfg.Tables {
		options.Tables = append(options.Tables, feed.FollowedTable{Name: table.Table, Column: table.ID, IDs: table.IDs})
	}
	return options
}

// copySpec describes the full reads of a category that has `file` or `sql`.
func copySpec(cfg *config.Category) runner.Spec {
	if cfg.SQL != nil {
		return runner.Spec{Name: cfg.Name, Kind: "sql", Unit: "row", Timeout: cfg.SQL.Timeout}
	}
	return runner.Spec{Name: cfg.Name, Kind: "file", Unit: "row"}
}

// feedMonitors are those of a feed's sources. Each is nil where it has no such source.
type feedMonitors struct{ reads, polls, follows *runner.Monitor }

// addFeed adds a feed's full reads to the runner, and whatever brings its changes in between.
func (a *App) addFeed(spec runner.Spec, rows feed.Feed) (added feedMonitors) {
	added.reads = a.Runner.Add(spec, rows.Reads)
	if rows.Polls != nil {
		added.polls = a.Runner.Add(runner.Spec{
			Name: spec.Name + "/changes", Kind: "poll of updated_at", Role: runner.Poll, After: added.reads, Timeout: spec.Timeout,
		}, rows.Polls)
	}
	if rows.Follows != nil {
		added.follows = a.Runner.Add(runner.Spec{
			Name: spec.Name + "/follow", Kind: "followed tables", Role: runner.Poll, After: added.reads, Timeout: spec.Timeout,
		}, rows.Follows)
	}
	if rows.Stream != nil {
		a.Runner.Add(runner.Spec{Name: "stream/" + rows.Stream.Name(), Kind: "logical replication", Role: runner.Poll}, rows.Stream)
	}
	return added
}
