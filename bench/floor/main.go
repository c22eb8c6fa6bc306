// Floor is the least that a server can do: it gives one prepared answer to every
// call, from a bare net/http handler or, at /mcp, as the result of an SDK tool.
//
// Usage: floor ADDRESS ANSWER-FILE
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	answer, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	tools := toolsAnswering(answer)
	contentType, length := []string{"application/json"}, []string{strconv.Itoa(len(answer))}
	server := &http.Server{Addr: os.Args[1], Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" {
			tools.ServeHTTP(w, r)
			return
		}
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		_, _ = w.Write(answer)
	})}
	log.Fatal(server.ListenAndServe())
}

// toolsAnswering gives the text and structure of a JSON-RPC reply, as raw tools on one shared server.
func toolsAnswering(reply []byte) http.Handler {
	var prepared struct {
		Result struct {
			Content    []struct{ Text string } `json:"content"`
			Structured json.RawMessage         `json:"structuredContent"`
		} `json:"result"`
	}
	if json.Unmarshal(reply, &prepared) != nil || len(prepared.Result.Content) == 0 {
		return http.NotFoundHandler()
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "floor"}, nil)
	for _, name := range []string{"get_search", "search_docs"} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: prepared.Result.Content[0].Text}}}
			if prepared.Result.Structured != nil {
				result.StructuredContent = prepared.Result.Structured
			}
			return result, nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}
