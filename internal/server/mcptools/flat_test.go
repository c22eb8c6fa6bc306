package mcptools

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// seenBy returns what the SDK's client makes of a tool's result.
func seenBy(t *testing.T, revision string, result mcp.CallToolResult, middleware ...mcp.Middleware) string {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	server.AddReceivingMiddleware(middleware...)
	server.AddTool(&mcp.Tool{Name: "tool", InputSchema: object(nil)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &result, nil
	})
	ours, theirs := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), ours, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(), theirs, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	got, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool"})
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(got)
	return string(encoded)
}

func TestAFlatResultIsTheSDKsOwn(t *testing.T) {
	failed := structuredJSON([]byte(`{"error":{"detail":"<no>"}}`))
	failed.IsError = true
	for _, revision := range []string{"2025-03-26", "2025-11-25", firstWithResultType} {
		for _, result := range []*mcp.CallToolResult{text(""), text("a \"b\"\n\u2028<c>\xff"), structuredJSON([]byte(`{"n":1}`)), failed} {
			want, got := seenBy(t, revision, *result), seenBy(t, revision, *result, flattening)
			if got != want || strings.Contains(got, "resultType") != (revision == firstWithResultType) {
				t.Errorf("in %s: got %s, want %s", revision, got, want)
			}
		}
	}
}

func TestAFlatResultStaysOnOneLine(t *testing.T) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // The SDK encodes so.
	if err := encoder.Encode(flatten(structuredJSON([]byte("{\"body\":\"a\u2028b\u2029c\"}")), "")); err != nil || strings.ContainsAny(line.String(), "\u2028\u2029") {
		t.Errorf("got %+q and %v", line.String(), err)
	}
}
