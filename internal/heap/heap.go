// Package heap fits the garbage collector to a process that is mostly indexes.
//
// By default Go lets garbage grow as large as the live heap, to pay for the
// work of marking it. But the indexes hold no pointers and take no marking, so
// that would double the memory for nothing. Here garbage may grow as large as
// the part that is marked.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minHeadroom keeps a busy server to a few collections a second.
const minHeadroom = 16 << 20

// Tune sets the collector's pace after each collection from now on, unless GOGC has set it.
func Tune() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

func pace(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(samples)
	live, marked := max(samples[0].Value.Uint64(), 4<<20), samples[1].Value.Uint64()
	debug.SetGCPercent(int(max(100*max(marked, minHeadroom)/live, 2))) //nolint:gosec // at most a few hundred
	// The next collection frees this, and so calls again.
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}
