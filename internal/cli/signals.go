package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// stopSignals returns the signals that ask a command to finish.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// asDaemon makes a command ignore SIGHUP. Log rotators and service managers send
// it to mean "reload", and a closed terminal is no reason to stop serving others.
func asDaemon(cmd *cobra.Command) *cobra.Command {
	cmd.PreRun = func(*cobra.Command, []string) { signal.Ignore(syscall.SIGHUP) }
	return cmd
}

// surviveBrokenPipes makes a write to a closed standard output or error fail
// like any other. By default it ends the process, as suits `dowser docs | head`.
func surviveBrokenPipes() { signal.Ignore(syscall.SIGPIPE) }
