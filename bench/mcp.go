package main

import (
	"context"

	"github.com/dowser-search/dowser/bench/world"
)

func benchMCP(ctx context.Context, s *session) error {
	w, dowser, err := s.serveWorld(ctx, "")
	if err != nil {
		return err
	}
	for _, role := range world.Roles {
		requests, err := s.requests(w.Keystrokes(role, world.Everyday, keystrokesEach), getSearch.overMCP)
		if err != nil {
			return err
		}
		contenders, err := s.withFloor(ctx, dowser.Addr, requests)
		if err != nil {
			return err
		}
		if _, err := s.race(ctx, "get_search over MCP as "+string(role), contenders); err != nil {
			return err
		}
	}
	return nil
}
