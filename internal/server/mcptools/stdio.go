package mcptools

import (
	"context"
	"io"
	"time"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/fair"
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

func (s *Stdio) begin(ctx context.Context, tool *Tool) (context.Context, api.Call, error) {
	call := api.Call{RequestID: api.NewRequestID(time.Now()), Client: api.Client{Channel: api.Stdio}}
	sources, authenticate := s.Docs, s.API.AuthenticateReader
	if tool.searchesRecords {
		sources, authenticate = s.Records, s.API.Authenticate
	}
	for _, source := range sources {
		if err := source.Wait(ctx); err != nil {
			return ctx, call, err
		}
	}
	call.Caller = s.API.Anonymous(call.Client)
	if s.Token != "" {
		var err error
		if call.Caller, err = authenticate(ctx, s.Token, call.Client); err != nil {
			return ctx, call, err
		}
	}
	turn, err := call.Caller.Admit(fair.Call)
	return fair.WithTurn(ctx, turn), call, err
}

func (*Stdio) end(ctx context.Context) { fair.TurnOf(ctx).End() }
