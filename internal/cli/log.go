package cli

import (
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dowser-search/dowser/internal/cli/logbuf"
)

func stderrIsTerminal() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// newLogger logs to standard error: as text on a terminal, and otherwise as JSON lines.
// It is for the commands that keep running, which must outlive the log's reader.
func newLogger(cmd *cobra.Command, level slog.Level) *logbuf.Log {
	surviveBrokenPipes()
	options := &slog.HandlerOptions{Level: level}
	if stderrIsTerminal() {
		return logbuf.New(lineClearer{cmd.ErrOrStderr()}, func(w io.Writer) slog.Handler { return slog.NewTextHandler(w, options) })
	}
	return logbuf.New(cmd.ErrOrStderr(), func(w io.Writer) slog.Handler { return slog.NewJSONHandler(w, options) })
}

// newWarner is the log of a command that runs once: each warning once, as text, with no times.
func newWarner(cmd *cobra.Command) *slog.Logger {
	out := cmd.ErrOrStderr()
	if stderrIsTerminal() {
		out = lineClearer{out}
	}
	return slog.New(slog.NewTextHandler(unrepeated{out, map[string]bool{}}, &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Key == slog.TimeKey {
				return slog.Attr{}
			}
			return attr
		},
	}))
}

// unrepeated drops a line that it has written before. A slog handler writes one line at a time.
type unrepeated struct {
	out  io.Writer
	seen map[string]bool
}

func (w unrepeated) Write(line []byte) (int, error) {
	if w.seen[string(line)] {
		return len(line), nil
	}
	w.seen[string(line)] = true
	return w.out.Write(line)
}
