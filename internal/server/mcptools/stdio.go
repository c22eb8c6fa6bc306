package mcptools

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/runner"
)

// Stdio serves every tool to one client, on a pair of streams.
type Stdio struct {
	Catalog Catalog
	// Token is the caller's, or empty.
	Token string
	// Sources holds those whose first load a call waits for, by what the call needs.
	Sources map[api.Need][]*runner.Monitor
}

// Serve answers until the input has ended and each call in it has its answer, or until ctx ends.
func (s *Stdio) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	err := s.Catalog.newServer(s.Catalog.AllTools(), Identify(s.identify)).Run(ctx, newLines(ctx, in, out))
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Being told to stop is no failure.
	}
	return err
}

func (s *Stdio) identify(ctx context.Context, _ *mcp.CallToolRequest, needs api.Need) (call api.Call, err error) {
	call = api.NewCall(api.Client{Channel: api.Stdio, InProcess: true})
	for _, source := range s.Sources[needs] {
		if err := source.Wait(ctx); err != nil {
			return call, err
		}
	}
	call.Caller, err = s.Catalog.API.Identify(ctx, api.Credentials{Token: s.Token}, needs, call.Client)
	return call, err
}
