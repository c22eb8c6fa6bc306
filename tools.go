package dowser

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/server/mcptools"
)

// ToolOptions say how the tools join a server.
type ToolOptions struct {
	// Prefix goes before each tool's name, as "acme_" makes acme_get_search.
	// MCP allows letters, digits, "_", "-" and "." there.
	Prefix string
	// Caller says who makes a call, usually from request.Extra.TokenInfo, either of which
	// may be nil. Without it, every call is nobody's. If it returns an error or
	// panics, the client gets internal_error, and the cause goes to the log.
	Caller func(ctx context.Context, request *mcp.CallToolRequest) (Caller, error)
}

// AddTools adds search_docs and read_docs to a server if the config has docs, get_search
// if it has categories, and read_record if any of those has text.
func (s *Service) AddTools(server *mcp.Server, options ToolOptions) {
	catalog := s.app().Catalog()
	catalog.Prefix = options.Prefix
	mcptools.Add(server, catalog.API, catalog.AllTools(), func(ctx context.Context, request *mcp.CallToolRequest, needs api.Need) (api.Call, error) {
		if options.Caller == nil {
			return s.identify(ctx, Caller{}, needs, api.MCP)
		}
		caller, err := options.Caller(ctx, request)
		if err != nil {
			return api.NewCall(api.Client{Channel: api.MCP}), fmt.Errorf("identify the caller: %w", err)
		}
		return s.identify(ctx, caller, needs, api.MCP)
	})
}
