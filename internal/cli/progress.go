package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dowser-search/dowser/internal/health"
)

const (
	// progressPeriod is also how long a load must last to be shown at all.
	progressPeriod = 400 * time.Millisecond
	// clearLine returns to the start of a terminal's line and erases it.
	clearLine = "\r\x1b[K"
	// noWrap and wrap stop a long line from taking a second row, which clearLine would leave behind.
	noWrap, wrap = "\x1b[?7l", "\x1b[?7h"
)

// showProgress keeps a line on the terminal for the first loads that are
// still running. It ends with the last of them, or when stop is called.
func showProgress(ctx context.Context, board *health.Board) (stop func()) {
	if !stderrIsTerminal() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer fmt.Fprint(os.Stderr, clearLine)
		for ticks := time.Tick(progressPeriod); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			line := progressLine(board)
			if line == "" {
				return
			}
			fmt.Fprint(os.Stderr, clearLine, noWrap, "loading ", line, wrap)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

func progressLine(board *health.Board) string {
	var loads []string
	for _, source := range board.Sources() {
		if status := source.Status(); !status.Settled {
			load := printable(status.Name)
			if read := source.Progress.Load(); read > 0 {
				load += " (" + humanize.Comma(read) + ")"
			}
			loads = append(loads, load)
		}
	}
	return strings.Join(loads, ", ")
}

// lineClearer writes over the progress line.
type lineClearer struct{ terminal io.Writer }

func (w lineClearer) Write(line []byte) (int, error) {
	_, err := fmt.Fprintf(w.terminal, "%s%s", clearLine, line)
	return len(line), err
}
