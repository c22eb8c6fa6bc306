// Package mcptools offers the API as MCP tools, over stateless HTTP and stdio.
package mcptools

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/fair"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// listTTL is how long a client may keep the list of tools, which changes only with a restart.
const listTTL = 5 * time.Minute

// Catalog makes the tools of an API, and says how they are described to a model.
type Catalog struct {
	API *api.API
	// Product is the name of what is searched, or empty. Version is Dowser's own.
	Product, Version string
	Categories       []Category
	// Prefix goes before the name of each tool, where they stand among a host's own.
	Prefix string
}

// AllTools returns the tools for whatever is configured.
func (c Catalog) AllTools() []Tool {
	var tools []Tool
	if c.API.HasDocs() {
		tools = c.DocsTools()
	}
	if c.API.HasRecords() {
		tools = append(tools, c.getSearch())
	}
	if len(c.API.Readable()) > 0 {
		tools = append(tools, c.readRecord())
	}
	return tools
}

// Tool is an MCP tool and the API call behind it.
type Tool struct {
	listing *mcp.Tool
	needs   api.Need
	run     toolFunc
}

type toolFunc func(context.Context, api.Call, wire.Args) (*mcp.CallToolResult, error)

// transport is what differs between HTTP, stdio and a host's server around a tool call.
type transport interface {
	// begin returns an admitted call, and a context that holds its turn. It returns both even with an error.
	begin(ctx context.Context, request *mcp.CallToolRequest, tool *Tool) (context.Context, api.Call, error)
	// end gets that context once the tool has returned.
	end(ctx context.Context)
}

func (c Catalog) newServer(tools []Tool, t transport) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "dowser", Title: words(c.Product, "search"), Version: c.Version},
		&mcp.ServerOptions{
			// By default the SDK claims logging and list changes, and holds streams open for them.
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
			SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) {
				// The list names the categories, which a shared cache must not show to strangers.
				c.TTLMs, c.CacheScope = int(listTTL.Milliseconds()), "private"
			},
		})
	server.AddReceivingMiddleware(flattening)
	addTools(server, c.API, tools, t)
	return server
}

func addTools(server *mcp.Server, a *api.API, tools []Tool, t transport) {
	for _, tool := range tools {
		// This method hands over raw arguments. The SDK's generic AddTool would
		// refuse `q: 5` in its own words, where get_search takes it for an empty query.
		server.AddTool(tool.listing, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			ctx, call, err := t.begin(ctx, req, &tool)
			defer t.end(ctx)
			if a.Audits() {
				call.Client.Name = clientName(req)
			}
			var result *mcp.CallToolResult
			if err == nil {
				result, err = tool.call(ctx, call, req.Params.Arguments)
			}
			if err == nil {
				return result, nil
			}
			result, err = structured(a.Report(ctx, call, tool.listing.Name, err))
			if err == nil {
				result.IsError = true
			}
			return result, err
		})
	}
}

// clientName is empty for a call over HTTP before MCP's revision 2026-07-28, whose client names itself only in a session that we do not keep.
func clientName(req *mcp.CallToolRequest) string {
	if info := req.ClientInfo(); info != nil {
		return words(info.Name, info.Version)
	}
	return ""
}

func (tool *Tool) call(ctx context.Context, call api.Call, arguments json.RawMessage) (result *mcp.CallToolResult, err error) {
	// The SDK runs a tool on a goroutine of its own, where a panic would end the process.
	defer func() {
		if value := recover(); value != nil {
			err = api.Panicked(value)
		}
	}()
	turn := fair.TurnOf(ctx)
	if err := turn.Start(ctx); err != nil {
		return nil, err
	}
	args, err := wire.JSONArgs(arguments)
	if err != nil {
		return nil, err
	}
	result, err = tool.run(ctx, call, args)
	if err == nil && isLarge(result) {
		return result, turn.TakeCore(ctx) // The SDK goes on to encode the result several times over.
	}
	turn.Pause()
	return result, err
}

func isLarge(result *mcp.CallToolResult) bool {
	const large = 16 << 10 // This is over twice the usual answer of a search.
	return len(textOf(result)) >= large
}
