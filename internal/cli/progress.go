package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dowser-search/dowser/internal/runner"
)

const (
	// progressPeriod is also how long a load must last to be shown at all.
	progressPeriod = 400 * time.Millisecond
	// clearLine returns to the start of a terminal's line and erases it.
	clearLine = "\r\x1b[K"
	// noWrap and wrap stop a long line from taking a second row, which clearLine would leave behind.
	noWrap, wrap = "\x1b[?7l", "\x1b[?7h"
)

// load loads the sources once while showing their progress, and returns the outcome of each.
func load(ctx context.Context, sources []*runner.Monitor) []error {
	defer showProgress(ctx, sources)()
	return runner.Once(ctx, sources)
}

// showProgress keeps a line on the terminal for the first loads that are
// still running. It ends with the last of them, or when stop is called.
func showProgress(ctx context.Context, sources []*runner.Monitor) (stop func()) {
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
			line := progressLine(sources)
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

func progressLine(sources []*runner.Monitor) string {
	var loads []string
	for _, source := range sources {
		if status := source.Status(); !status.Settled && source.Role != runner.Poll {
			load := printable(status.Name)
			if read := source.Progress(); read > 0 {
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
