package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/cli/logbuf"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/server/admin"
	"github.com/dowser-search/dowser/internal/server/status"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve MCP and REST over HTTP",
		Long: `Serve both searches over HTTP: MCP at /mcp, and REST under /api.

The server listens at once, and /readyz answers 200 when every source's first
load has ended. SIGTERM lets the running requests finish.`,
		Example: `  dowser serve
  dowser serve --docs ./docs --docs-url https://docs.acme.example/`,
		Args: cobra.NoArgs,
	}
	setup, level := setupFlags(cmd), logLevelFlag(cmd)
	address := cmd.Flags().String("listen", "", "the `address` to serve, in place of the config's; port 0 takes a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := setup.load(config.Serving | app.Answering)
		if err != nil {
			return err
		}
		if err := cfg.ListenOn(cmp.Or(*address, cfg.Listen)); err != nil {
			return usageError{fmt.Errorf("--listen %w", err)}
		}
		log := newLogger(cmd, *level)
		defer log.Flush()
		return serve(cmd.Context(), cfg, log)
	}
	return cmd
}

func serve(ctx context.Context, cfg *config.Config, log *logbuf.Log) error {
	var categories []string
	for _, category := range cfg.Categories {
		categories = append(categories, category.Name)
	}
	metrics := admin.NewMetrics(version(), categories, log.Lost)
	a, err := app.New(cfg, app.Options{Uses: app.Answering, Version: version(), Log: log.Ordinary, RoutineLog: log.Routine, Metrics: metrics})
	if err != nil {
		return err
	}
	defer a.Close()

	public, err := listen(cfg)
	if err != nil {
		return err
	}
	defer public.Close()
	where := []any{"address", public.Addr().String(), "mcp", cfg.PublicURL + "/mcp", "version", version()}
	var private net.Listener
	if cfg.AdminListen != "" {
		private, err = net.Listen("tcp", cfg.AdminListen)
		if err != nil {
			return fmt.Errorf("admin_listen: %w", err)
		}
		defer private.Close()
		where = append(where, "admin", private.Addr().String())
	}
	log.Ordinary.Info("listening", where...)

	// The sources stay fresh while the server drains.
	a.Start(context.WithoutCancel(ctx))
	defer showProgress(ctx, a.Runner.Monitors())()
	page := a.StatusPage(status.Link{Text: "metrics", URL: "metrics"}, status.Link{Text: "profiles", URL: "debug/pprof/"})
	return a.Server(nil).Serve(ctx, public, private, admin.New(metrics, a.Runner.Monitors(), page))
}

// listen opens the config's address, and writes the port that it got back into the config.
func listen(cfg *config.Config) (net.Listener, error) {
	listener, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	host, _, _ := net.SplitHostPort(cfg.Listen)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return listener, cfg.ListenOn(net.JoinHostPort(host, port))
}
