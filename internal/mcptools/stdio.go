package mcptools

import (
	"context"
	"io"
	"net/netip"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/runner"
)

// Stdio serves every tool to one client, on a pair of streams.
type Stdio struct {
	API     *api.API
	Version string
	// Token is the caller's, or empty.
	Token string
	// Docs and Records are the sources whose first load a call of that kind waits for.
	Docs, Records []*runner.Monitor
}

// Serve answers until the input has ended and each call in it has its answer, or until ctx ends.
func (s *Stdio) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	err := newServer(s.API, s.Version, AllTools(s.API), s).Run(ctx, newLines(ctx, in, out))
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being told to stop is no failure
	}
	return err
}

func (s *Stdio) begin(ctx context.Context, tool *Tool) (api.Call, error) {
	call := api.NewCall(s.API.Anonymous(netip.Addr{}))
	sources := s.Docs
	if tool.listing.Name == getSearchName {
		sources = s.Records
	}
	for _, source := range sources {
		if err := source.Wait(ctx); err != nil {
			return call, err
		}
	}
	if s.Token == "" {
		return call, nil
	}
	var err error
	if tool.listing.Name == getSearchName {
		call.Caller, err = s.API.Authenticate(ctx, s.Token)
	} else {
		call.Caller, err = s.API.AuthenticateReader(ctx, s.Token, netip.Addr{})
	}
	return call, err
}

func (*Stdio) end(context.Context, *api.Error) {}
