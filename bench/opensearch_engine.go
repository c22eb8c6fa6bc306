package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"os/exec"
	"time"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

// benchCluster measures `engine: opensearch`: what `sync` takes, and how searches compare with those of the peer on the same node.
func benchCluster(ctx context.Context, s *session) error {
	w, err := s.world()
	if err != nil {
		return err
	}
	url, stop, err := startNode(ctx)
	if err != nil {
		return err
	}
	defer stop()
	node, keys := s.jsonServer(url), clusterConfig(w, url)
	if err := s.reportSync(ctx, w, node, keys); err != nil {
		return err
	}
	plain, err := loadOpenSearch(ctx, node, w)
	if err != nil {
		return err
	}
	dowser, err := s.Serve(ctx, keys)
	if err != nil {
		return err
	}
	return s.raceCluster(ctx, w, plain, dowser.Addr)
}

func clusterConfig(w *world.World, url string) string {
	return world.CallerConfig + fmt.Sprintf("opensearch: {url: %q, replicas: 0, timeout: 1m}\n", url) +
		w.Categories(func(t *world.Table) string { return world.FromFile(t) + ", engine: opensearch" })
}

func (s *session) reportSync(ctx context.Context, w *world.World, node *jsonServer, keys string) error {
	config, err := s.Config(keys)
	if err != nil {
		return err
	}
	s.table(fmt.Sprintf("`sync --once` of %s records", figure(float64(w.Size()))), "", "takes", "records a second", "peak memory")
	for _, name := range []string{"into an empty cluster", "again, with nothing changed"} {
		log.Printf("syncing %s", name)
		start := time.Now()
		peak, err := peakMemory(exec.CommandContext(ctx, s.Dowser, "sync", "--once", "--config", config))
		if err != nil {
			return err
		}
		took := time.Since(start)
		s.row(name, elapsed(took), figure(float64(w.Size())/took.Seconds()), megabytes(peak))
	}
	bytes, err := settledSize(ctx, node)
	if err == nil {
		s.printf("\nThe indexes take %s on disk, or %d bytes a record.\n", megabytes(bytes), bytes/int64(w.Size()))
	}
	return err
}

// peakMemory runs a command. It polls, since the peak that Linux reports at exit starts from the parent's.
func peakMemory(cmd *exec.Cmd) (peak int64, err error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		if memory, err := rig.MemoryOf(cmd.Process.Pid); err == nil {
			peak = memory.Peak
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case err := <-ended:
			if err != nil {
				return 0, fmt.Errorf("%w\n%s", err, &output)
			}
			return peak, nil
		}
	}
}

// settledSize waits for the merges that a load leaves running, and returns the indexes' bytes.
func settledSize(ctx context.Context, node *jsonServer) (int64, error) {
	var stats struct {
		All struct {
			Total struct {
				Store struct {
					Bytes int64 `json:"size_in_bytes"`
				}
			}
		} `json:"_all"`
	}
	var err error
	for _, step := range []string{"/_forcemerge", "/_refresh", "/_flush"} {
		if err == nil {
			err = node.call(ctx, http.MethodPost, step, nil, nil)
		}
	}
	if err == nil {
		err = node.call(ctx, http.MethodGet, "/_stats/store", nil, &stats)
	}
	return stats.All.Total.Store.Bytes, err
}

// raceCluster gives Dowser and the peer the same keystrokes, and the same time to warm the JVM.
func (s *session) raceCluster(ctx context.Context, w *world.World, plain *peer, addr string) error {
	keystrokes := map[world.Role][]world.Keystroke{}
	for _, role := range world.Roles {
		keystrokes[role] = w.Keystrokes(role, world.Everyday, keystrokesEach)
	}
	if err := s.checkAnswers(ctx, w, addr, []*peer{plain}, keystrokes); err != nil {
		return err
	}
	warming, err := s.clusterContenders(ctx, plain, addr, warmingKeystrokes(w))
	if err == nil {
		_, err = load.Compare(ctx, warmingTurns*s.duration, warming...)
	}
	if err != nil {
		return err
	}
	for _, role := range world.Roles {
		contenders, err := s.clusterContenders(ctx, plain, addr, keystrokes[role])
		if err != nil {
			return err
		}
		if _, err := s.race(ctx, "`engine: opensearch` as "+string(role)+", with the peer as the floor", contenders); err != nil {
			return err
		}
	}
	return nil
}

// clusterContenders returns the peer and Dowser, in that order.
func (s *session) clusterContenders(ctx context.Context, plain *peer, addr string, keystrokes []world.Keystroke) ([]load.Contender, error) {
	// A token's first use is measured apart. A query of one letter takes it in, and never reaches the node.
	var firstUses []load.Request
	requests, err := s.requests(keystrokes, func(query, token string) load.Request {
		firstUses = append(firstUses, getSearch.overREST("a", token))
		return getSearch.overREST(query, token)
	})
	if err == nil {
		_, err = load.Typical(ctx, addr, firstUses)
	}
	if err != nil {
		return nil, err
	}
	dowser := load.Contender{Name: "Dowser on OpenSearch", Calls: len(requests)}
	for range s.connections {
		conn, err := load.Dial(ctx, addr)
		if err != nil {
			return nil, err
		}
		dowser.Clients = append(dowser.Clients, func(call int) error {
			body, err := conn.Do(requests[call])
			return cmp.Or(err, load.Check(body))
		})
	}
	return []load.Contender{s.searching(ctx, plain, keystrokes), dowser}, nil
}
