package mcptools

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A flatResult encodes as an mcp.CallToolResult with one text does, in a third of the time. The SDK's types have
// MarshalJSON methods inside one another, and encoding/json reads all that each of those returns once more.
type flatResult struct {
	mcp.ResultBase
	Content           [1]flatText     `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
	ResultType        string          `json:"resultType,omitempty"`
}

type flatText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// flatten takes a result that text or structuredJSON made, for a client of this revision of MCP.
func flatten(result *mcp.CallToolResult, version string) *flatResult {
	flat := &flatResult{Content: [1]flatText{{"text", textOf(result)}}, IsError: result.IsError}
	if structure, ok := result.StructuredContent.(json.RawMessage); ok {
		flat.StructuredContent = withoutLineSeparators(structure)
	}
	if version >= firstWithResultType {
		flat.ResultType = "complete"
	}
	return flat
}

// withoutLineSeparators escapes the two characters that JSON allows in a string, but at which some readers of stdio end a line.
func withoutLineSeparators(encoded []byte) []byte {
	if !bytes.Contains(encoded, []byte("\u2028")) && !bytes.Contains(encoded, []byte("\u2029")) {
		return encoded
	}
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, encoded)
	return escaped.Bytes()
}

// flattening is middleware for a server that has only our tools.
func flattening(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		if isCall {
			growStack()
		}
		result, err := next(ctx, method, request)
		if made, ok := result.(*mcp.CallToolResult); ok && isCall && err == nil {
			return flatten(made, call.ProtocolVersion()), nil
		}
		return result, err
	}
}

// growStack makes room for a search at once. The SDK runs each call on a new goroutine, whose
// stack would otherwise be doubled and copied several times, with more frames on it each time.
//
//go:noinline
func growStack() { useStack(new([12 << 10]byte)) }

//go:noinline
func useStack(*[12 << 10]byte) {}
