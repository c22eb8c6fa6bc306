package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

// recordedEach is how many keystrokes of a role are recorded, and then sent both ways.
const recordedEach = 1500

// benchCluster measures `engine: opensearch`: what `sync` takes, and what Dowser adds to a search.
func benchCluster(ctx context.Context, s *session) error {
	w, err := s.world()
	if err != nil {
		return err
	}
	node, stop, err := startNode(ctx)
	if err != nil {
		return err
	}
	defer stop()
	keys := func(node string) string {
		return world.CallerConfig + fmt.Sprintf("opensearch: {url: %q, replicas: 0, timeout: 1m}\n", node) +
			w.Categories(func(t *world.Table) string { return world.FromFile(t) + ", engine: opensearch" })
	}
	if err := s.reportSync(ctx, w, s.jsonServer(node), keys(node)); err != nil {
		return err
	}
	dowser, err := s.Serve(ctx, keys(node))
	if err != nil {
		return err
	}
	if err := s.checkCluster(ctx, w, dowser.Addr); err != nil {
		return err
	}
	tap, err := startTap(node)
	if err != nil {
		return err
	}
	defer tap.Close()
	tapped, err := s.Serve(ctx, keys(tap.URL))
	if err != nil {
		return err
	}
	for _, role := range world.Roles {
		requests, err := s.requests(w.Keystrokes(role, world.Everyday, recordedEach), getSearch.overREST)
		if err != nil {
			return err
		}
		trips, err := tap.record(ctx, tapped.Addr, requests)
		if err != nil {
			return err
		}
		if err := s.raceCluster(ctx, role, tap.node, trips, dowser.Addr, requests); err != nil {
			return err
		}
	}
	return nil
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

// checkCluster holds Dowser to what a peer must do, since on OpenSearch any rows of the right tiers are right.
func (s *session) checkCluster(ctx context.Context, w *world.World, addr string) error {
	var sample []world.Keystroke
	for _, role := range world.Roles {
		const spread = 20 // neighbours are one phrase being typed
		for some := range slices.Chunk(w.Keystrokes(role, world.Everyday, spread*checkedEach[role]), spread) {
			sample = append(sample, some[0])
		}
	}
	questions, err := scanFor(w, sample)
	if err != nil {
		return err
	}
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return err
	}
	return s.checkPeer(ctx, w, &peer{name: "Dowser on OpenSearch", substrings: true, search: func(_ context.Context, k world.Keystroke) (found, error) {
		requests, err := s.requests([]world.Keystroke{k}, getSearch.overREST)
		if err != nil {
			return nil, err
		}
		got, err := ask(conn, requests[0])
		ids := found{}
		for _, result := range got.Results {
			ids[result.Type] = append(ids[result.Type], result.ID)
		}
		return ids, err
	}}, questions)
}

// A tap passes Dowser's requests on to a node, and keeps its searches.
type tap struct {
	*httptest.Server
	node string

	mu   sync.Mutex
	seen []load.Request
}

func startTap(node string) (*tap, error) {
	target, err := url.Parse(node)
	if err != nil {
		return nil, err
	}
	t, proxy := &tap{node: target.Host}, httputil.NewSingleHostReverseProxy(target)
	t.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the node refuses one that is cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"sort"`)) { // and not a check of the index's health
			t.mu.Lock()
			t.seen = append(t.seen, load.Post(r.RequestURI, "", body))
			t.mu.Unlock()
		}
		proxy.ServeHTTP(w, r)
	}))
	return t, nil
}

// record returns the round trips that each request causes.
func (t *tap) record(ctx context.Context, addr string, requests []load.Request) ([][]load.Request, error) {
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	trips := make([][]load.Request, len(requests))
	for i, request := range requests {
		if _, err := ask(conn, request); err != nil {
			return nil, err
		}
		t.mu.Lock()
		trips[i], t.seen = t.seen, nil
		t.mu.Unlock()
	}
	return trips, nil
}

// raceCluster sets Dowser against a client that sends its very requests to the node, and reads nothing of the replies.
func (s *session) raceCluster(ctx context.Context, role world.Role, node string, trips [][]load.Request, addr string, requests []load.Request) error {
	straight := load.Contender{Name: "Straight to OpenSearch", Calls: len(trips)}
	through := load.Contender{Name: "Dowser on OpenSearch", Calls: len(requests)}
	for range s.connections {
		toNode, err := load.Dial(ctx, node)
		if err != nil {
			return err
		}
		straight.Clients = append(straight.Clients, func(call int) (err error) {
			for i := 0; i < len(trips[call]) && err == nil; i++ {
				_, err = toNode.Do(trips[call][i])
			}
			return err
		})
	}
	if _, err := straight.Run(ctx, 2*s.duration); err != nil { // for the JVM to compile
		return err
	}
	for range s.connections { // only now, since Dowser drops a connection that stays silent
		toDowser, err := load.Dial(ctx, addr)
		if err != nil {
			return err
		}
		through.Clients = append(through.Clients, func(call int) error {
			body, err := toDowser.Do(requests[call])
			if err == nil && bytes.Contains(body, []byte(`"failed":[`)) {
				return fmt.Errorf("a category failed: %s", body)
			}
			return err
		})
	}
	_, err := s.race(ctx, "`engine: opensearch` as "+string(role), []load.Contender{straight, through})
	return err
}
