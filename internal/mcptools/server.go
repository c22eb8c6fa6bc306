// Package mcptools offers the API as MCP tools, over stateless HTTP and stdio.
package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
)

// MaxMessageBytes bounds one message from a client.
const MaxMessageBytes = 1 << 20

// listTTL is how long a client may keep the list of tools, which changes only with a restart.
const listTTL = 5 * time.Minute

// Tool is an MCP tool and the API call behind it.
type Tool struct {
	listing *mcp.Tool
	run     toolFunc
}

type toolFunc func(context.Context, api.Call, api.Args) (*mcp.CallToolResult, error)

// transport is what differs between HTTP and stdio around a tool call.
type transport interface {
	// begin returns the call to make. It has a request id even beside an error.
	begin(ctx context.Context, tool *Tool) (api.Call, error)
	// end hears how the call went; failure is nil if it went well.
	end(ctx context.Context, failure *api.Error)
}

func newServer(a *api.API, version string, tools []Tool, t transport) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "dowser", Title: words(a.Config().Product, "search"), Version: version},
		&mcp.ServerOptions{
			// By default the SDK claims logging and list changes, and holds streams open for them.
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
			SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) {
				// The list names the categories, which a shared cache must not show to strangers.
				c.TTLMs, c.CacheScope = int(listTTL.Milliseconds()), "private"
			},
		})
	for _, tool := range tools {
		// The method hands over raw arguments. The generic function would refuse
		// `q: 5` in its own words, where the contract says that it is an empty query.
		server.AddTool(tool.listing, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			call, result, err := tool.call(ctx, t, req.Params.Arguments)
			if err == nil {
				t.end(ctx, nil)
				return result, nil
			}
			failure := a.Report(ctx, call, tool.listing.Name, err)
			t.end(ctx, failure.Error)
			if result, err = structured(failure); err == nil {
				result.IsError = true
			}
			return result, err
		})
	}
	return server
}

func (tool *Tool) call(ctx context.Context, t transport, arguments json.RawMessage) (call api.Call, result *mcp.CallToolResult, err error) {
	// The SDK runs a tool on a goroutine of its own, where a panic would end the process.
	defer func() {
		if value := recover(); value != nil {
			err = api.Panicked(value)
		}
	}()
	if call, err = t.begin(ctx, tool); err != nil {
		return call, nil, err
	}
	args, err := api.JSONArgs(arguments)
	if err == nil {
		result, err = tool.run(ctx, call, args)
	}
	return call, result, err
}

func structured[T any](value T) (*mcp.CallToolResult, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // a model reads this text
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return structuredJSON(bytes.TrimSpace(encoded.Bytes())), nil
}

// structuredJSON sends the whole answer twice, since some clients show a model
// only the structure and others only the text.
func structuredJSON(encoded json.RawMessage) *mcp.CallToolResult {
	result := text(string(encoded))
	result.StructuredContent = encoded
	return result
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}
