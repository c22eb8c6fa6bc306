package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records/feed"
	"github.com/dowser-search/dowser/internal/records/opensearch"
)

func newSyncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Load OpenSearch, and keep it fresh",
		Long: `Sync copies each category that has "engine: opensearch" from its file or query
into the cluster, and follows its changes until it is stopped.

It is safe to kill at any moment, and to run twice at once. If it stops for longer
than a category's max_age, searches list that category as failed. What --once has
loaded never expires.`,
		Args: cobra.NoArgs,
	}
	path := configFlag(cmd)
	once := cmd.Flags().Bool("once", false, "load each category once, and exit")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.Load(*path, config.Sync)
		if err != nil {
			return err
		}
		if cfg.OpenSearch == nil {
			return errNothingToSync
		}
		cluster, err := opensearch.Connect(*cfg.OpenSearch)
		if err != nil {
			return err
		}
		defer cluster.Close()
		copies, err := planCopies(cfg, cluster, newLogger(cmd, slog.LevelInfo))
		if err != nil {
			return err
		}
		if *once {
			return syncOnce(cmd.Context(), copies, cmd.OutOrStdout())
		}
		var running sync.WaitGroup
		for _, c := range copies {
			running.Go(func() { c.store.Run(cmd.Context(), c.feed) })
		}
		running.Wait()
		return nil
	}
	return cmd
}

var errNothingToSync = errors.New(`nothing to sync: no category has "engine: opensearch"`)

// categoryCopy is one category's way from its source to the cluster.
type categoryCopy struct {
	name  string
	feed  feed.Feed
	store *opensearch.Store
}

func planCopies(cfg *config.Config, cluster *opensearch.Cluster, log *slog.Logger) (copies []categoryCopy, err error) {
	for i := range cfg.Categories {
		if category := &cfg.Categories[i]; category.Engine == config.EngineOpenSearch {
			source, err := feed.New(category, log)
			if err != nil {
				return nil, err
			}
			copies = append(copies, categoryCopy{category.Name, source, cluster.Store(category, log)})
		}
	}
	if len(copies) == 0 {
		return nil, errNothingToSync
	}
	return copies, nil
}

// syncOnce loads every category, whichever of them fail.
func syncOnce(ctx context.Context, copies []categoryCopy, out io.Writer) error {
	var board health.Board
	var running sync.WaitGroup
	errs := make([]error, len(copies))
	for i, c := range copies {
		source := board.Add(c.name)
		running.Go(func() { errs[i] = c.store.Once(ctx, c.feed, source) })
	}
	stop := showProgress(ctx, board.Sources())
	running.Wait()
	stop()
	for i, source := range board.Sources() {
		if status := source.Status(); errs[i] != nil {
			errs[i] = fmt.Errorf("%s: %w", status.Name, errs[i])
		} else {
			fmt.Fprintf(out, "%s: %s\n", printable(status.Name), counted(status.Size, "row"))
		}
	}
	return errors.Join(errs...)
}
