package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
)

// benchIndexTime compares the memory engine of this checkout's binary with that of another.
func benchIndexTime(ctx context.Context, s *session) error {
	w, servers, err := s.serveBoth(ctx, "")
	if err != nil {
		return err
	}
	ours, theirs := servers[0], servers[1]
	s.table("The memory engine, against "+s.against, "", "this checkout", "the other", "ratio")
	s.row("the first build", elapsed(ours.Ready), elapsed(theirs.Ready), times(ours.Ready, theirs.Ready))
	if err := s.compareMemory("bytes a record, before any search", w, servers); err != nil {
		return err
	}
	for _, role := range world.Roles {
		requests, err := s.requests(w.Keystrokes(role, world.Everyday, keystrokesEach), getSearch.overREST)
		if err != nil {
			return err
		}
		took, err := s.indexTimes(ctx, servers, requests)
		if err != nil {
			return err
		}
		s.row("CPU time for a search as "+string(role), elapsed(took[0]), elapsed(took[1]), times(took[0], took[1]))
	}
	return s.compareMemory("bytes a record, after the load", w, servers)
}

func (s *session) compareMemory(name string, w *world.World, servers [2]*rig.Server) error {
	var each [2]float64
	for i, server := range servers {
		memory, err := server.Memory()
		if err != nil {
			return err
		}
		each[i] = float64(memory.Now) / float64(w.Size())
	}
	s.row(name, figure(each[0]), figure(each[1]), times(each[0], each[1]))
	return nil
}

// indexTimes returns the mean time that a call spends in each server's index. The servers are profiled in turns of a second.
func (s *session) indexTimes(ctx context.Context, servers [2]*rig.Server, requests []load.Request) (took [2]time.Duration, err error) {
	contenders, err := s.warmedUp(ctx, servers, requests)
	if err != nil {
		return took, err
	}
	var calls [2]int
	for range max(s.duration/time.Second, 1) {
		for i, server := range servers {
			encoded, made, err := profileUnder(ctx, server, contenders[i], time.Second)
			if err != nil {
				return took, err
			}
			parsed, err := profile.ParseData(encoded)
			if err != nil {
				return took, err
			}
			took[i], calls[i] = took[i]+timeIn(parsed, "/records/memory.(*Index).Search"), calls[i]+made
		}
	}
	return [2]time.Duration{took[0] / time.Duration(calls[0]), took[1] / time.Duration(calls[1])}, nil
}

// timeIn returns the CPU time of a function and of all that it calls.
func timeIn(p *profile.Profile, function string) (total time.Duration) {
	isFunction := func(line profile.Line) bool { return strings.HasSuffix(line.Function.Name, function) }
	for _, sample := range p.Sample {
		if slices.ContainsFunc(sample.Location, func(l *profile.Location) bool { return slices.ContainsFunc(l.Line, isFunction) }) {
			total += time.Duration(sample.Value[0] * p.Period)
		}
	}
	return total
}
