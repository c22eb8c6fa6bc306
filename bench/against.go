package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

// benchAgainst races this checkout's binary and another on the same requests.
// Two separate runs differ by more than most changes do, but turns within one run do not.
func benchAgainst(ctx context.Context, s *session) error {
	manuals, err := s.manuals()
	if err != nil {
		return err
	}
	w, servers, err := s.serveBoth(ctx, manualConfig(manuals[0]))
	if err != nil {
		return err
	}

	staff := w.Keystrokes(world.Roles[0], world.Everyday, keystrokesEach)
	var questions []world.Keystroke
	for _, q := range manuals[0].Queries {
		questions = append(questions, world.Keystroke{Query: q.Text, Caller: staff[0].Caller})
	}
	s.table("Calls a second, against "+s.against, "", "this checkout", "the other", "ratio")
	for _, c := range []struct {
		name       string
		keystrokes []world.Keystroke
		form       func(query, token string) load.Request
	}{
		{"records as staff, REST", staff, getSearch.overREST},
		{"records as members, REST", w.Keystrokes(world.Roles[1], world.Everyday, keystrokesEach), getSearch.overREST},
		{"records as staff, MCP", staff, getSearch.overMCP},
		{"docs, REST", questions, searchDocs.overREST},
		{"docs, MCP", questions, searchDocs.overMCP},
	} {
		requests, err := s.requests(c.keystrokes, c.form)
		if err != nil {
			return err
		}
		if err := s.raceBinaries(ctx, c.name, requests, servers); err != nil {
			return err
		}
	}
	return nil
}

// serveBoth runs this checkout's binary and then the one that -against names, on the same world.
func (s *session) serveBoth(ctx context.Context, keys string) (w *world.World, servers [2]*rig.Server, err error) {
	if s.against == "" {
		return nil, servers, errors.New("name the other binary with -against")
	}
	built := s.Dowser
	defer func() { s.Dowser = built }()
	for i, binary := range []string{built, s.against} {
		s.Dowser = binary
		if w, servers[i], err = s.serveWorld(ctx, keys); err != nil {
			break
		}
	}
	return w, servers, err
}

// warmedUp returns a contender for each server, which has by then seen every token.
func (s *session) warmedUp(ctx context.Context, servers [2]*rig.Server, requests []load.Request) (contenders [2]load.Contender, err error) {
	for i, server := range servers {
		if _, err = load.Typical(ctx, server.Addr, requests); err != nil {
			break
		}
		if contenders[i], err = load.HTTP(ctx, server.Addr, server.Addr, s.connections, requests); err != nil {
			break
		}
	}
	return contenders, err
}

func (s *session) raceBinaries(ctx context.Context, name string, requests []load.Request, servers [2]*rig.Server) error {
	contenders, err := s.warmedUp(ctx, servers, requests)
	if err != nil {
		return err
	}
	results, err := load.Compare(ctx, s.duration, contenders[:]...)
	if err != nil {
		return err
	}
	ours, theirs := results[0].Throughput(), results[1].Throughput()
	s.row(name, figure(ours), figure(theirs), times(ours, theirs))
	if s.profiles == "" {
		return nil
	}
	return s.profile(ctx, name, servers[0], contenders[0])
}

// profile saves a CPU profile of a server under load. It is taken apart from the race, since profiling slows a server.
func (s *session) profile(ctx context.Context, name string, server *rig.Server, contender load.Contender) error {
	profile, _, err := profileUnder(ctx, server, contender, s.duration)
	if err != nil {
		return err
	}
	file := strings.NewReplacer(", ", "-", " ", "-").Replace(strings.ToLower(name)) + ".pprof"
	return os.WriteFile(filepath.Join(s.profiles, file), profile, 0o600)
}

// profileUnder returns a CPU profile of a server under load, and how many calls it answered meanwhile.
func profileUnder(ctx context.Context, server *rig.Server, contender load.Contender, length time.Duration) (profile []byte, calls int, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		result, err := contender.Run(ctx, length)
		calls = len(result.Latencies)
		return err
	})
	group.Go(func() (err error) {
		profile, err = server.Profile(ctx, length)
		return err
	})
	err := group.Wait()
	return profile, calls, err
}
