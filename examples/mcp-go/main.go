// Command mcp-go is a company's own MCP server, with Dowser's tools embedded beside one of its own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8000", "the address to serve")
	flag.Parse()
	if err := run(*address); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(address string) error {
	search, err := dowser.Open(context.Background(), "dowser.yaml", nil)
	if err != nil {
		return err
	}
	defer search.Close()

	server := mcp.NewServer(&mcp.Implementation{Name: "acme"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "whoami", Description: "Returns the signed-in person's id."}, whoami)
	search.AddTools(server, dowser.ToolOptions{Prefix: "acme_", Caller: callerOf})

	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux := http.NewServeMux()
	mux.Handle("/mcp", auth.RequireBearerToken(verify, nil)(handler))

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("Serving http://%s/mcp\n", listener.Addr())
	return (&http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

// callerOf tells Dowser who makes a call, by the claims that verify found.
func callerOf(_ context.Context, request *mcp.CallToolRequest) (dowser.Caller, error) {
	if request.Extra == nil || request.Extra.TokenInfo == nil {
		return dowser.Caller{}, errors.New("the call has no verified token")
	}
	return dowser.Caller{Claims: request.Extra.TokenInfo.Extra}, nil
}

func whoami(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: request.Extra.TokenInfo.UserID}}}, nil, nil
}

// sessions stands in for the company's own sign-in. A real server checks a signed token, or asks its database.
var sessions = map[string]struct{ user, org string }{
	"token-of-ada":  {"ada", "fern"},
	"token-of-theo": {"theo", "tern"},
}

func verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	session, ok := sessions[token]
	if !ok {
		return nil, auth.ErrInvalidToken
	}
	claims := map[string]any{"sub": session.user, "org_ids": []string{session.org}}
	return &auth.TokenInfo{UserID: session.user, Expiration: time.Now().Add(time.Minute), Extra: claims}, nil
}
