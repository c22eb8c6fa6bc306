package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"time"

	"github.com/dowser-search/dowser/bench/load"
)

// A tool is one of Dowser's calls, by its name in each interface.
type tool struct{ name, argument, route, command string }

var (
	getSearch  = tool{"get_search", "q", "/api/search", "search"}
	searchDocs = tool{"search_docs", "query", "/api/docs/search", "docs"}
	readDocs   = tool{name: "read_docs", argument: "url", route: "/api/docs/read"}
)

func (t tool) overREST(value, token string) load.Request {
	return load.Get(t.route+"?"+t.argument+"="+url.QueryEscape(value), token)
}

func (t tool) overMCP(value, token string) load.Request {
	return load.Post("/mcp", token, toolCall(t.name, t.argument, value))
}

// A call is a tool's argument, and the token of whoever makes it.
type call struct{ value, token string }

// medianOf makes the calls one at a time, until they or the session's time for a figure run out.
func (s *session) medianOf(calls []call, do func(call) ([]byte, error)) (time.Duration, error) {
	var result load.Result
	for _, c := range calls {
		start := time.Now()
		reply, err := do(c)
		result.Latencies = append(result.Latencies, time.Since(start))
		if err := cmp.Or(err, load.Check(reply)); err != nil {
			return 0, fmt.Errorf("%q: %w", c.value, err)
		}
		if result.Elapsed += time.Since(start); result.Elapsed > s.duration/8 {
			break
		}
	}
	return result.Percentile(50), nil
}

func (s *session) medianOverHTTP(ctx context.Context, addr string, calls []call, form func(value, token string) load.Request) (time.Duration, error) {
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return 0, err
	}
	return s.medianOf(calls, func(c call) ([]byte, error) { return conn.Do(form(c.value, c.token)) })
}

// medianInTerminal times whole commands, each of which loads its sources first.
func (s *session) medianInTerminal(ctx context.Context, config string, t tool, calls []call) (time.Duration, error) {
	return s.medianOf(calls, func(c call) ([]byte, error) {
		args := []string{t.command, "--json", "--config", config}
		if t == getSearch {
			args = append(args, "--token", c.token)
		}
		return exec.CommandContext(ctx, s.Dowser, append(args, "--", c.value)...).CombinedOutput()
	})
}

// A stdio is a running `dowser stdio` that has given its first answer.
type stdio struct {
	cmd   *exec.Cmd
	in    io.Writer
	out   *bufio.Reader
	ready time.Duration
}

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
	`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}}`

func (s *session) startStdio(ctx context.Context, config string, t tool, first call) (*stdio, error) {
	cmd := exec.CommandContext(ctx, s.Dowser, "stdio", "--config", config)
	cmd.Env = append(os.Environ(), "DOWSER_TOKEN="+first.token)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	start := time.Now()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	p := &stdio{cmd: cmd, in: in, out: bufio.NewReader(out)}
	_, err := p.exchange([]byte(handshake))
	if err == nil {
		_, err = p.exchange(append([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"), toolCall(t.name, t.argument, first.value)...))
	}
	if p.ready = time.Since(start); err != nil {
		p.stop()
	}
	return p, err
}

func (p *stdio) exchange(message []byte) ([]byte, error) {
	if _, err := p.in.Write(append(message, '\n')); err != nil {
		return nil, err
	}
	return p.out.ReadBytes('\n')
}

func (p *stdio) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
}
