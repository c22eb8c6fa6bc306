package cli

import (
	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/server/mcptools"
)

func newStdioCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stdio",
		Short: "Serve MCP on standard input and output",
		Long: `Serve one MCP client on standard input and output, as the bearer of the token
in DOWSER_TOKEN. A call waits for its sources' first load. The log goes to
standard error.`,
		Example: `  dowser stdio --docs ./docs
  DOWSER_TOKEN=eyJ... dowser stdio --config /etc/dowser/dowser.yaml`,
		Args: cobra.NoArgs,
	}
	setup, level := setupFlags(cmd), logLevelFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		log := newLogger(cmd, *level)
		defer log.Flush()
		a, err := setup.open(app.Options{Uses: app.Answering, Log: log.Ordinary, RoutineLog: log.Routine})
		if err != nil {
			return err
		}
		defer a.Close()
		a.Start(cmd.Context())

		stdio := mcptools.Stdio{
			Catalog: a.Catalog(), Token: environmentToken(),
			Sources: map[api.Need][]*runner.Monitor{api.NeedsDocs: a.DocsSources, api.NeedsRecords: a.CategorySources},
		}
		return stdio.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}
