package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/server"
)

// answering is the parts of the config that it takes to answer any call.
const answering = config.Tokens | config.Rules | config.DocsIndex | config.Records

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
		cfg, err := setup.load(config.Serving | answering)
		if err != nil {
			return err
		}
		if err := cfg.ListenOn(cmp.Or(*address, cfg.Listen)); err != nil {
			return usageError{fmt.Errorf("--listen %w", err)}
		}
		log, flush := newLogger(cmd, *level)
		defer flush()
		return serve(cmd.Context(), cfg, log)
	}
	return cmd
}

func serve(ctx context.Context, cfg *config.Config, log *slog.Logger) error {
	a, err := app.New(cfg, answering, log)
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
	var admin net.Listener
	if cfg.AdminListen != "" {
		if admin, err = net.Listen("tcp", cfg.AdminListen); err != nil {
			return fmt.Errorf("admin_listen: %w", err)
		}
		defer admin.Close()
		where = append(where, "admin", admin.Addr().String())
	}
	log.Info("listening", where...)

	// The sources stay fresh while the server drains.
	a.Start(context.WithoutCancel(ctx))
	defer showProgress(ctx, a.Runner.Monitors())()
	return server.New(server.Options{API: a.API, Sources: a.Runner.Monitors(), Version: version(), Log: log}).Serve(ctx, public, admin)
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
