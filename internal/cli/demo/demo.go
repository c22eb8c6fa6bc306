// Package demo serves a sample company. It is the ordinary server on an
// ordinary config, with an issuer of its own and a few pages beside the API.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"

	sample "github.com/dowser-search/dowser/examples/demo"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/auth/issuer"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/runner"
)

// Options say where the demo listens and writes.
type Options struct {
	// Listen is a loopback host and a port, which may be 0.
	Listen  string
	Version string
	// Out is told how to use the demo, once it is ready.
	Out             io.Writer
	Log, RoutineLog *slog.Logger
}

// Run serves the demo until ctx ends, and leaves no file behind.
func Run(ctx context.Context, o Options) error {
	listener, err := listen(ctx, o.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	provider, stopProvider, err := issuer.Start()
	if err != nil {
		return err
	}
	defer stopProvider()
	dir, err := os.MkdirTemp("", "dowser-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	cfg, err := unpack(dir, listener.Addr().String(), provider.URL)
	if err != nil {
		return fmt.Errorf("unpack the sample company: %w", err)
	}
	return serve(ctx, listener, cfg, provider, o)
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if !outbound.Loopback(host) {
		return nil, fmt.Errorf("--listen %s: the demo gives its tokens to any visitor, so it listens on loopback only, such as 127.0.0.1:8080", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}

// unpack writes the company's files to dir, and loads its config with the
// demo's own addresses in place of the invented ones.
func unpack(dir, address, issuerURL string) (*config.Config, error) {
	if err := os.CopyFS(dir, sample.Files); err != nil {
		return nil, err
	}
	text, err := sample.Files.ReadFile("dowser.yaml")
	if err != nil {
		return nil, err
	}
	base := "http://" + address
	local := strings.NewReplacer(
		"https://id.bellwick.example/", issuerURL,
		"https://search.bellwick.example", base,
		"https://console.bellwick.example", base,
		"https://docs.bellwick.example", base+"/docs",
	).Replace(string(text))
	return config.Parse(filepath.Join(dir, "dowser.yaml"), []byte(local), config.Everything)
}

func serve(ctx context.Context, listener net.Listener, cfg *config.Config, provider *issuer.Issuer, o Options) error {
	a, err := app.New(cfg, app.Options{Uses: config.Everything, Version: o.Version, Log: o.Log, RoutineLog: o.RoutineLog})
	if err != nil {
		return err
	}
	defer a.Close()
	// The files never change, so one load is enough.
	if err := errors.Join(runner.Once(ctx, a.Runner.Monitors())...); err != nil {
		return err
	}

	articles, err := publish(ctx, cfg.Docs.Sources)
	if err != nil {
		return err
	}
	pages := &site{app: a, provider: provider, articles: articles, log: o.Log}
	people, err := pages.signIn(ctx)
	if err != nil {
		return err
	}
	welcome(o.Out, cfg.PublicURL, people)
	return a.Server(pages.routes()).Serve(ctx, listener, nil, nil)
}

// welcome writes once, so that a script which waits for the address finds the tokens too.
func welcome(out io.Writer, base string, people []signedIn) {
	var text strings.Builder
	fmt.Fprintf(&text, "Dowser is serving Bellwick, an invented company. Open\n\n  %s\n\n", base)
	fmt.Fprintln(&text, "A token for each persona:")
	for _, p := range people {
		fmt.Fprintf(&text, "\n  %s: %s\n  %s\n", p.Role, p.Who, p.Token)
	}
	fmt.Fprintf(&text, "\nTo connect Claude Code as the first (any MCP client takes this address and header):\n\n  %s\n\n", people[0].Connect)
	fmt.Fprintln(&text, "Ctrl-C ends the demo.")
	fmt.Fprint(out, text.String())
}
