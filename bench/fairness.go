package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dowser-search/dowser/bench/load"
)

const (
	// defaultRateLimit is Dowser's own, and so what the noisy subject sends each second.
	defaultRateLimit = 50
	// quietPause keeps the quiet subject just under that limit, and out of step with the bursts.
	quietPause = 23 * time.Millisecond
	// fairnessRuns is odd, so that the median is one of the runs.
	fairnessRuns = 3
	warmUps      = 4
)

// An arena is one backend that two subjects share.
type arena struct {
	// keys is its config.
	keys string
	// quiet holds everyday calls, each of which finds something.
	quiet  []load.Request
	noises []noise
	// stop, if set, ends the backend's server. It is needed even where the rest of the setup failed.
	stop func()
}

// A noise is one kind of hard call.
type noise struct {
	name    string
	request load.Request
	// messages is how many the request counts as.
	messages int
}

var arenas = map[string]func(context.Context, *session) (*arena, error){
	"memory": memoryArena, "docs": docsArena, "live_sql": liveSQLArena, "http": httpArena, "opensearch": openSearchArena,
}

func benchFairness(ctx context.Context, s *session) error {
	s.table(fmt.Sprintf("A quiet subject beside a noisy one: the median of %d runs", fairnessRuns),
		"backend", "the noisy subject sends", "answered", "quiet median", "quiet p99", "quiet failures")
	for name := range strings.SplitSeq(s.backends, ",") {
		if arenas[name] == nil {
			return fmt.Errorf("there is no backend %q; -help lists them", name)
		}
		if err := s.reportArena(ctx, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s *session) reportArena(ctx context.Context, name string) error {
	log.Printf("setting up %s", name)
	a, err := arenas[name](ctx, s)
	if a != nil && a.stop != nil {
		defer a.stop()
	}
	if err != nil {
		return err
	}
	dowser, err := s.ServeWithDefaultLimit(ctx, a.keys)
	if err != nil {
		return err
	}
	defer dowser.Stop()
	// This warms the caches. OpenSearch's JVM also compiles for a while, on the same cores.
	for _, n := range a.noises[:min(len(a.noises), warmUps)] {
		contend(ctx, dowser.Addr, 2*s.duration, a.quiet, n)
	}

	for _, n := range append([]noise{{name: "nothing"}}, a.noises...) {
		runs, failures := make([]contest, fairnessRuns), int64(0)
		for i := range runs {
			runs[i] = contend(ctx, dowser.Addr, s.duration, a.quiet, n)
			failures += runs[i].quietFailures
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		slices.SortFunc(runs, func(a, b contest) int { return cmp.Compare(a.quiet.Percentile(99), b.quiet.Percentile(99)) })
		median := runs[len(runs)/2]
		s.row(name, n.name, fmt.Sprintf("%d of %d", median.noisyAnswers, median.noisyCalls),
			elapsed(median.quiet.Percentile(50)), elapsed(median.quiet.Percentile(99)), strconv.FormatInt(failures, 10))
	}
	return nil
}

// A contest is the outcome of one run.
type contest struct {
	quiet                                   load.Result
	quietFailures, noisyCalls, noisyAnswers int64
}

// contend has both subjects call for a time. Neither waits for an answer before
// its next call, so a stall counts against every call that it delays.
func contend(ctx context.Context, addr string, duration time.Duration, quiet []load.Request, n noise) contest {
	var c contest
	var noisy sync.WaitGroup
	noiseCtx, stopNoise := context.WithCancel(ctx)
	if n.request != nil {
		noisy.Go(func() { c.noisyCalls, c.noisyAnswers = makeNoise(noiseCtx, addr, n) })
	}

	var calls sync.WaitGroup
	var failures atomic.Int64
	c.quiet.Latencies = make([]time.Duration, max(duration/quietPause, 1))
	start := time.Now()
	for i := range c.quiet.Latencies {
		due := start.Add(time.Duration(i) * quietPause)
		time.Sleep(time.Until(due))
		calls.Go(func() {
			reply, answered := callOnce(ctx, addr, quiet[i%len(quiet)])
			c.quiet.Latencies[i] = time.Since(due)
			if !answered || !bytes.Contains(reply, []byte(`title`)) {
				failures.Add(1)
			}
		})
	}
	calls.Wait()
	stopNoise()
	noisy.Wait()
	c.quietFailures = failures.Load()
	if n.request != nil {
		time.Sleep(min(duration, time.Second)) // for the rate limit to fill again
	}
	return c
}

// makeNoise sends each second's calls all at once, which is harder on others than spreading them.
func makeNoise(ctx context.Context, addr string, n noise) (sent, answered int64) {
	var calls sync.WaitGroup
	var answers atomic.Int64
	for second := time.Tick(time.Second); ctx.Err() == nil; {
		for range defaultRateLimit / n.messages {
			sent++
			calls.Go(func() {
				if _, ok := callOnce(ctx, addr, n.request); ok {
					answers.Add(1)
				}
			})
		}
		select {
		case <-second:
		case <-ctx.Done():
		}
	}
	calls.Wait()
	return sent, answers.Load()
}

// callOnce makes a call on a connection of its own, and reports whether it was answered in full.
func callOnce(ctx context.Context, addr string, request load.Request) (reply []byte, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return nil, false
	}
	reply, err = conn.Do(request)
	return reply, err == nil && load.Check(reply) == nil
}
