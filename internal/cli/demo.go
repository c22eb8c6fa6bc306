package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/cli/demo"
)

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve a sample company, to try both searches",
		Long: `Serves the documentation and records of an invented company on loopback, with a
page that shows who sees what. It prints its address, a token for each of three
personas, and a line that connects an assistant. It needs no config or network.`,
		Args: cobra.NoArgs,
	}
	listen := cmd.Flags().String("listen", "127.0.0.1:8080", "a loopback `address`; port 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		level := slog.LevelInfo
		if stderrIsTerminal() {
			level = slog.LevelWarn // A line for each keystroke would scroll the tokens away.
		}
		log := newLogger(cmd, level)
		defer log.Flush()
		return demo.Run(cmd.Context(), demo.Options{
			Listen: *listen, Version: version(), Out: cmd.OutOrStdout(), Log: log.Ordinary, RoutineLog: log.Routine,
		})
	}
	return cmd
}
