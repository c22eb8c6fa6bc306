package main

import (
	"context"
	"encoding/json"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
)

// keystrokesEach is how many keystrokes a role has to go round.
const keystrokesEach = 100_000

// toolCall is the JSON-RPC call of a tool with one argument.
func toolCall(tool, argument, value string) []byte {
	call, _ := json.Marshal(map[string]any{ // strings always encode
		"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": map[string]any{"name": tool, "arguments": map[string]string{argument: value}},
	})
	return call
}

// requests signs a token for each caller, and words each keystroke by form.
func (s *session) requests(keystrokes []world.Keystroke, form func(query, token string) load.Request) ([]load.Request, error) {
	tokens := map[string]string{}
	requests := make([]load.Request, len(keystrokes))
	for i, k := range keystrokes {
		if tokens[k.Caller.Subject] == "" {
			token, err := s.Token(k.Caller.Claims())
			if err != nil {
				return nil, err
			}
			tokens[k.Caller.Subject] = token
		}
		requests[i] = form(k.Query, tokens[k.Caller.Subject])
	}
	return requests, nil
}

// withFloor returns the floor and Dowser, in that order, as contenders for the
// same requests. The floor's answer is Dowser's of mean size.
func (s *session) withFloor(ctx context.Context, addr string, requests []load.Request) ([]load.Contender, error) {
	answer, err := load.Typical(ctx, addr, requests)
	if err != nil {
		return nil, err
	}
	server, err := s.Floor(ctx, answer)
	if err != nil {
		return nil, err
	}
	floor, err := load.HTTP(ctx, "Floor", server.Addr, s.connections, requests)
	if err != nil {
		return nil, err
	}
	dowser, err := load.HTTP(ctx, "Dowser", addr, s.connections, requests)
	return []load.Contender{floor, dowser}, err
}
