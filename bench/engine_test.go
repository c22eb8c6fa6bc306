package main

import (
	"flag"
	"runtime"
	"sync"
	"testing"

	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory"
	"github.com/dowser-search/dowser/internal/runner/heap"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// These leave out HTTP, for profiling the engine alone.

var engineUsers = flag.Int("engine.users", 1_000_000, "in the world of the engine's benchmarks")

var engineWorld = sync.OnceValue(func() *world.World {
	heap.Tune() // The binary does so, which also gives its indexes huge pages.
	return world.New(1, *engineUsers)
})

func indexWorld(b *testing.B) *records.Service {
	b.Helper()
	var categories []records.Category
	for _, t := range engineWorld().Tables() {
		index := memory.New(nil, world.OrgsColumn)
		if err := index.Replace(b.Context(), t.Records()); err != nil {
			b.Fatal(err)
		}
		categories = append(categories, records.Category{Name: t.Name, Backend: index, InProcess: true})
	}
	return records.NewService(categories)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkBuild(b *testing.B) {
	size, before := engineWorld().Size(), liveHeap()
	var service *records.Service
	for b.Loop() {
		service = indexWorld(b)
	}
	b.ReportMetric((liveHeap()-before)/float64(size), "B/record")
	runtime.KeepAlive(service)
}

func BenchmarkSearch(b *testing.B) {
	w, service := engineWorld(), indexWorld(b)
	for _, role := range world.Roles {
		keystrokes := w.Keystrokes(role, world.Everyday, keystrokesEach)
		grants := make([]access.Grant, len(keystrokes))
		for i, k := range keystrokes {
			grants[i].Categories = map[string]*access.Decision{}
			for _, t := range w.Tables() {
				grants[i].Categories[t.Name] = &access.Decision{Allowed: k.Caller.Sees(t), Scope: k.Caller.Scope}
			}
		}
		b.Run(string(role), func(b *testing.B) {
			var body []byte
			// The stride keeps one person's keystrokes apart, as other people's would.
			for i := 0; b.Loop(); i = (i + 6151) % len(keystrokes) {
				response := service.Search(b.Context(), &grants[i], records.Request{Text: keystrokes[i].Query})
				body = wire.AppendRecords(body[:0], response)
				response.Release()
			}
		})
	}
}
