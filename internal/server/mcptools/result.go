package mcptools

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/server/wire"
)

func structured[T any](value T) (*mcp.CallToolResult, error) {
	encoded, err := wire.Append(nil, value)
	if err != nil {
		return nil, err
	}
	return structuredJSON(encoded), nil
}

// runStructured runs an operation whose answer is the tool's structured result.
func (c Catalog) runStructured(op wire.Operation) toolFunc {
	return func(ctx context.Context, call api.Call, args wire.Args) (result *mcp.CallToolResult, err error) {
		buf := wire.NewBuffer()
		defer buf.Release()
		buf.Bytes, err = op(ctx, c.API, call, args, buf.Bytes)
		if err != nil {
			return nil, err
		}
		return structuredJSON(bytes.Clone(buf.Bytes)), nil
	}
}

// structuredJSON sends the whole answer twice, since some clients show a model
// only the structure and others only the text.
func structuredJSON(encoded json.RawMessage) *mcp.CallToolResult {
	result := text(string(encoded))
	result.StructuredContent = encoded
	return result
}

// textOf returns what text was given.
func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}
