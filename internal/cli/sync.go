package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/runner"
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
		log := newLogger(cmd, slog.LevelInfo)
		defer log.Flush()
		a, err := app.NewSync(cfg, !*once, log.Ordinary)
		if err != nil {
			return err
		}
		defer a.Close()
		if *once {
			return syncOnce(cmd.Context(), a.CategorySources, cmd.OutOrStdout())
		}
		a.Start(cmd.Context())
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}

// syncOnce loads every category, whichever of them fail.
func syncOnce(ctx context.Context, sources []*runner.Monitor, out io.Writer) error {
	errs := load(ctx, sources)
	for i, source := range sources {
		if errs[i] != nil {
			errs[i] = fmt.Errorf("%s: %w", source.Name, errs[i])
		} else {
			fmt.Fprintf(out, "%s: %s\n", printable(source.Name), counted(source.Status().Size, "row"))
		}
	}
	return errors.Join(errs...)
}
