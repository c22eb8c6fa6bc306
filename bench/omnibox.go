package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
)

// typingJob is what omnibox.mjs reads.
type typingJob struct {
	Chromium   string           `json:"chromium"`
	Console    string           `json:"console"`
	Endpoint   string           `json:"endpoint"`
	Keystrokes []typedKeystroke `json:"keystrokes"`
}

type typedKeystroke struct {
	Query string `json:"query"`
	Token string `json:"token"`
}

// paintTimes is what omnibox.mjs writes: from each keystroke to the frame with its letter, and to that with its results.
type paintTimes struct{ Letter, Results []time.Duration }

// benchOmnibox types into the element on a page of another origin. The server
// has the sample company's docs beside the world, so each keystroke makes both calls.
func benchOmnibox(ctx context.Context, s *session) error {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	docs, err := filepath.Abs("../examples/demo/docs")
	if err != nil {
		return err
	}
	console := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<!doctype html><dowser-omnibox></dowser-omnibox>")
	}))
	defer console.Close()
	w, dowser, err := s.serveWorld(ctx, fmt.Sprintf("origins: [%q]\ndocs: {sources: [{path: %q}]}\n", console.URL, docs))
	if err != nil {
		return err
	}

	s.table("From a keystroke to its paint in Chromium", "", "keystrokes", "median", "p95", "p95 of the letter alone")
	for _, role := range world.Roles {
		job := typingJob{Chromium: chromium, Console: console.URL, Endpoint: "http://" + dowser.Addr}
		if job.Keystrokes, err = s.typing(w, role); err != nil {
			return err
		}
		painted, err := job.run(ctx)
		if err != nil {
			return err
		}
		results, letter := load.Result{Latencies: painted.Results}, load.Result{Latencies: painted.Letter}
		s.row(string(role), figure(float64(len(painted.Results))),
			elapsed(results.Percentile(50)), elapsed(results.Percentile(95)), elapsed(letter.Percentile(95)))
	}
	return nil
}

// typing returns 40 keystrokes for each second of -time, without those too short to start a search.
func (s *session) typing(w *world.World, role world.Role) ([]typedKeystroke, error) {
	var typed []typedKeystroke
	tokens := map[*world.Caller]string{}
	for _, k := range w.Keystrokes(role, world.Everyday, max(int(40*s.duration.Seconds()), 10)) {
		if tokens[k.Caller] == "" {
			token, err := s.Token(k.Caller.Claims())
			if err != nil {
				return nil, err
			}
			tokens[k.Caller] = token
		}
		if utf8.RuneCountInString(strings.TrimSpace(k.Query)) >= 2 {
			typed = append(typed, typedKeystroke{k.Query, tokens[k.Caller]})
		}
	}
	return typed, nil
}

func (job typingJob) run(ctx context.Context) (painted paintTimes, err error) {
	input, err := json.Marshal(job)
	if err != nil {
		return painted, err
	}
	node := exec.CommandContext(ctx, "node", "omnibox.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		return painted, fmt.Errorf("node omnibox.mjs, which needs `npm ci --prefix e2e`: %w", err)
	}
	err = json.Unmarshal(output, &painted)
	return painted, err
}
