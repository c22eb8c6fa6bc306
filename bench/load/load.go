// Package load keeps a server busy for a bounded time, and measures its answers.
package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Client makes the numbered call, and returns when it is answered.
type Client func(call int) error

// Result is the latency of every call of a run.
type Result struct {
	Elapsed   time.Duration
	Latencies []time.Duration
}

// Throughput returns calls a second.
func (r Result) Throughput() float64 { return float64(len(r.Latencies)) / r.Elapsed.Seconds() }

// Plus returns both runs as one.
func (r Result) Plus(other Result) Result {
	return Result{r.Elapsed + other.Elapsed, append(r.Latencies, other.Latencies...)}
}

// Percentile returns the latency that this percentage of calls stayed within.
func (r Result) Percentile(percent float64) time.Duration {
	slices.Sort(r.Latencies)
	return r.Latencies[int(float64(len(r.Latencies)-1)*percent/100)]
}

// Contender is something to measure: some clients, and the calls that they share.
type Contender struct {
	Name    string
	Clients []Client
	Calls   int
}

// Run has each client make calls in turn, from a random one on, until the time is up.
func (c Contender) Run(ctx context.Context, duration time.Duration) (Result, error) {
	latencies := make([][]time.Duration, len(c.Clients))
	clients, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for i, client := range c.Clients {
		clients.Go(func() error {
			for call, sent := rand.IntN(c.Calls), time.Since(start); ctx.Err() == nil; call = (call + 1) % c.Calls {
				if err := client(call); err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
				now := time.Since(start)
				if latencies[i], sent = append(latencies[i], now-sent), now; now >= duration {
					return nil
				}
			}
			return ctx.Err()
		})
	}
	err := clients.Wait()
	return Result{time.Since(start), slices.Concat(latencies...)}, err
}

// Compare gives each contender the same time, in turns and after a warm-up, so
// that a drift in the machine's speed falls on all alike.
func Compare(ctx context.Context, each time.Duration, contenders ...Contender) ([]Result, error) {
	const warmUps, rounds = 3, 16
	results := make([]Result, len(contenders))
	for round := range warmUps + rounds {
		for i, c := range contenders {
			result, err := c.Run(ctx, each/rounds)
			if err != nil {
				return nil, err
			}
			if round >= warmUps {
				results[i] = results[i].Plus(result)
			}
		}
	}
	return results, nil
}
