package main

import (
	"context"
	"slices"
	"time"

	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

// A tour times each feature of one config through each interface. After an error it does nothing.
type tour struct {
	*session
	size, config string
	server       *rig.Server
	stdio        *stdio
	err          error
}

func (s *session) startTour(ctx context.Context, size, keys string) *tour {
	t := &tour{session: s, size: size}
	if t.config, t.err = s.Config(keys); t.err == nil {
		t.server, t.err = s.Serve(ctx, keys)
	}
	return t
}

func (t *tour) time(measure func() (time.Duration, error)) (took time.Duration) {
	if t.err == nil {
		took, t.err = measure()
	}
	return took
}

// report prints a row. A zero stands for an interface that lacks the feature.
func (t *tour) report(feature string, rest, mcp, stdio, terminal time.Duration) {
	cells := []string{feature, t.size, "–", "–", "–", "–"}
	for i, took := range []time.Duration{rest, mcp, stdio, terminal} {
		if took > 0 {
			cells[2+i] = elapsed(took)
		}
	}
	if t.err == nil {
		t.row(cells...)
	}
}

// overHTTP gives REST the first half of the calls and MCP the second, so that neither warms the other's.
func (t *tour) overHTTP(ctx context.Context, tool tool, calls []call) (rest, mcp time.Duration) {
	half := len(calls) / 2
	return t.time(func() (time.Duration, error) {
			return t.medianOverHTTP(ctx, t.server.Addr, calls[:half], tool.overREST)
		}),
		t.time(func() (time.Duration, error) { return t.medianOverHTTP(ctx, t.server.Addr, calls[half:], tool.overMCP) })
}

// reconnect starts a new stdio, which keeps the call's token, and returns how long its first answer took.
func (t *tour) reconnect(ctx context.Context, tool tool, first call) time.Duration {
	t.hangUp()
	return t.time(func() (took time.Duration, err error) {
		if t.stdio, err = t.startStdio(ctx, t.config, tool, first); err != nil {
			return 0, err
		}
		return t.stdio.ready, nil
	})
}

func (t *tour) hangUp() {
	if t.stdio != nil {
		t.stdio.stop()
	}
}

// everywhere reports a tool through all interfaces, and returns its figure for REST.
func (t *tour) everywhere(ctx context.Context, feature string, tool tool, calls []call) time.Duration {
	rest, mcp := t.overHTTP(ctx, tool, calls)
	stdio := t.time(func() (time.Duration, error) {
		// A session has one caller, who would find little of what the others look for.
		own := slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return c.token != calls[0].token })
		return t.medianOf(own, func(c call) ([]byte, error) { return t.stdio.exchange(toolCall(tool.name, tool.argument, c.value)) })
	})
	var terminal time.Duration
	if tool.command != "" {
		terminal = t.time(func() (time.Duration, error) { return t.medianInTerminal(ctx, t.config, tool, calls) })
	}
	t.report(feature, rest, mcp, stdio, terminal)
	return rest
}

// calls signs the keystrokes' tokens, each with one more claim. A new value of it makes a new token.
func (t *tour) calls(keystrokes []world.Keystroke, claim func(i int) (name, value string)) []call {
	tokens := map[[2]string]string{}
	calls := make([]call, len(keystrokes))
	for i, k := range keystrokes {
		claims := k.Caller.Claims()
		name, value := claim(i)
		claims["member"] = "1"
		claims[name] = value
		key := [2]string{k.Caller.Subject, value}
		if tokens[key] == "" && t.err == nil {
			tokens[key], t.err = t.Token(claims)
		}
		calls[i] = call{k.Query, tokens[key]}
	}
	return calls
}
