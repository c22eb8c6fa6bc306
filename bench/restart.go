package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"strings"
	"time"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/relevance"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

const (
	withDataDir = "data_dir: data\n"
	// restarts is how many times a start is timed, of which the median counts.
	restarts = 5
)

// benchRebuild measures memory through a first build, and through a reload in which every user has changed.
func benchRebuild(ctx context.Context, s *session) error {
	s.table("Resident memory", "", "ready in", "steady", "peak of the first build", "rebuilt in", "peak of the rebuild")
	if err := s.reportRebuild(ctx, "with no `data_dir`", ""); err != nil {
		return err
	}
	return s.reportRebuild(ctx, "with one", "data_dir: rebuilt\n")
}

func (s *session) reportRebuild(ctx context.Context, name, keys string) error {
	w, dowser, err := s.serveWorld(ctx, keys)
	if err != nil {
		return err
	}
	defer dowser.Stop()
	time.Sleep(time.Second) // The garbage of the build is given back just after it.
	first, err := dowser.Memory()
	if err != nil {
		return err
	}
	log.Print("changing every user")
	for i := range w.Users.Rows {
		user := w.NewUser()
		w.Users.Rows[i].Title, w.Users.Rows[i].Subtitle = user.Title, user.Subtitle
	}
	search, err := s.renameFirstUser(w)
	if err != nil {
		return err
	}
	if err := dowser.ResetPeak(); err != nil {
		return err
	}
	took, err := s.awaitFound(ctx, dowser.Addr, search)
	if err != nil {
		return err
	}
	time.Sleep(time.Second)
	second, err := dowser.Memory()
	s.row(name, elapsed(dowser.Ready), megabytes(first.Now), times(first.Peak, first.Now), elapsed(took), times(second.Peak, first.Now))
	return err
}

// renameFirstUser writes the users' file anew, and returns a search that only this version answers.
func (s *session) renameFirstUser(w *world.World) (search call, err error) {
	search.value = fmt.Sprintf("probe%d", rand.Uint64())
	w.Users.Rows[0].Title = search.value
	if search.token, err = s.Token(staff.Claims()); err != nil {
		return search, err
	}
	return search, w.Users.WriteFile(s.Dir)
}

// benchRestart times the first answer from a data_dir, and races its mapped files against an index on the heap.
func benchRestart(ctx context.Context, s *session) error {
	w, err := s.world()
	if err != nil {
		return err
	}
	search, err := s.renameFirstUser(w)
	if err != nil {
		return err
	}
	s.table(fmt.Sprintf("From the start to the first right answer, with %s records", figure(float64(w.Size()))), "", "first start", "from `data_dir`", "ratio")
	keys := world.CallerConfig + w.Categories(world.FromFile) + withDataDir
	first, err := s.reportRestarts(ctx, "a server, from files", keys, getSearch.overREST(search.value, search.token))
	if err != nil {
		return err
	}
	claims, err := json.Marshal(staff.Claims())
	if err != nil {
		return err
	}
	if err := s.reportTerminal(ctx, keys, search.value, first, "search", "--claims", string(claims), search.value); err != nil {
		return err
	}
	if err := s.reportRestartsFromSQL(ctx, search); err != nil {
		return err
	}
	if s.manual != "" {
		if err := eachManual(reportDocsRestarts)(ctx, s); err != nil {
			return err
		}
	}
	return s.raceMapped(ctx, w)
}

// reportRestarts returns how long the first start took.
func (s *session) reportRestarts(ctx context.Context, name, keys string, search load.Request) (first time.Duration, err error) {
	var starts load.Result
	for range 1 + restarts {
		dowser, err := s.Serve(ctx, keys)
		if err != nil {
			return 0, err
		}
		took, err := awaitResults(ctx, dowser.Addr, search)
		dowser.Stop()
		if err != nil {
			return 0, err
		}
		starts.Latencies = append(starts.Latencies, dowser.Ready+took)
	}
	first, starts.Latencies = starts.Latencies[0], starts.Latencies[1:]
	s.row(name, elapsed(first), elapsed(starts.Percentile(50)), times(starts.Percentile(50), first))
	return first, nil
}

// reportTerminal times a command whose output must hold want.
func (s *session) reportTerminal(ctx context.Context, keys, want string, first time.Duration, args ...string) error {
	config, err := s.Config(keys)
	if err != nil {
		return err
	}
	var runs load.Result
	for range restarts {
		start := time.Now()
		out, err := exec.CommandContext(ctx, s.Dowser, append([]string{args[0], "--config", config}, args[1:]...)...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			return fmt.Errorf("the terminal did not find %s (%w):\n%s", want, err, out)
		}
		runs.Latencies = append(runs.Latencies, time.Since(start))
	}
	s.row("`dowser "+args[0]+"`", "", elapsed(runs.Percentile(50)), times(runs.Percentile(50), first))
	return nil
}

func (s *session) reportRestartsFromSQL(ctx context.Context, search call) error {
	t, stop, err := s.newLiveTable(ctx)
	if err != nil {
		return err
	}
	defer stop()
	_, err = s.reportRestarts(ctx, "a server, from PostgreSQL", t.keys("30s")+"data_dir: from-sql\n", getSearch.overREST(search.value, search.token))
	return err
}

func reportDocsRestarts(ctx context.Context, s *session, m *relevance.Manual) error {
	pages, err := readManual(ctx, m.Docs)
	if err != nil {
		return err
	}
	token, err := s.Token(map[string]any{"sub": "reader"})
	if err != nil {
		return err
	}
	keys, title := manualConfig(m)+fmt.Sprintf("data_dir: %q\n", "docs-of-"+m.Name), pages[len(pages)/2].Title
	first, err := s.reportRestarts(ctx, fmt.Sprintf("a server, with the %s pages of %s", figure(float64(len(pages))), m.Name), keys, searchDocs.overREST(title, token))
	if err != nil {
		return err
	}
	return s.reportTerminal(ctx, keys, relevance.Site, first, "docs", "--", title)
}

func (s *session) raceMapped(ctx context.Context, w *world.World) error {
	var servers []*rig.Server
	for _, keys := range []string{withDataDir, ""} {
		_, dowser, err := s.serveWorld(ctx, keys)
		if err != nil {
			return err
		}
		servers = append(servers, dowser)
	}
	s.table("Calls a second", "as", "from `data_dir`", "with none", "ratio")
	for _, role := range world.Roles {
		requests, err := s.requests(w.Keystrokes(role, world.Everyday, keystrokesEach), getSearch.overREST)
		if err != nil {
			return err
		}
		if err := s.raceBinaries(ctx, string(role), requests, [2]*rig.Server(servers)); err != nil {
			return err
		}
	}
	return nil
}
