// Package heap fits the garbage collector to a process that is mostly indexes.
//
// By default Go lets garbage grow as large as the live heap, to pay for the
// work of marking it. But the indexes hold no pointers and take no marking, so
// that would double the memory for nothing. Here garbage may grow as large as
// the part that is marked, or enough to keep collections a while apart.
//
// These settings are the whole process's, so nothing here has any effect until
// main has called Tune. A program that embeds Dowser keeps its own.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// The headroom is how many bytes of garbage may pile up before a collection.
	minHeadroom, maxHeadroom = 12 << 20, 64 << 20
	// spacing is the time between collections that the headroom is fitted to.
	spacing = 200 * time.Millisecond
	// growth is the factor by which the headroom rises in each cycle while Spare is in force. It is a judgement.
	growth = 1.25
)

// Tune sets the collector's pace after each collection from now on, unless GOGC has set it.
func Tune() {
	tuned.Store(true)
	if os.Getenv("GOGC") == "" {
		paced.Store(true)
		pace(cycle{headroom: minHeadroom})
	}
}

var tuned, paced atomic.Bool

// Tuned reports whether Tune has been called, and so whether the process is Dowser's own.
func Tuned() bool { return tuned.Load() }

// A cycle is the time from one collection to the next.
type cycle struct {
	began    time.Time
	headroom float64
	// spared equals headroom if Spare was in force during the cycle, and is otherwise zero.
	spared float64
	// forced counts the collections so far that were asked for.
	forced uint64
}

func pace(last cycle) {
	samples := []metrics.Sample{{Name: "/gc/scan/total:bytes"}, {Name: "/gc/cycles/forced:gc-cycles"}}
	metrics.Read(samples)
	live, marked := liveBytes(), float64(samples[0].Value.Uint64())
	spaced := last.headroom * float64(spacing) / float64(time.Since(last.began)+1)
	forced := samples[1].Value.Uint64()
	if forced != last.forced {
		spaced = 0 // Return has cut the cycle short, which says nothing of how fast garbage is made.
	}
	next := cycle{began: time.Now(), forced: forced, headroom: max(marked, min(max(spaced, minHeadroom), maxHeadroom))}
	if sparing.Load() > 0 {
		// The headroom grows with each cycle, so that a short job adds little to the peak, and a long one is not all collection.
		next.spared = max(min(last.spared*growth, live/4), marked/3, minHeadroom)
		next.headroom = next.spared
	}
	allow(next.headroom)
	// The next collection frees this pointer, and its cleanup calls pace again.
	runtime.AddCleanup(new(*byte), pace, next)
}

// allow lets so many bytes of garbage pile up before the next collection.
func allow(headroom float64) { debug.SetGCPercent(int(max(100*headroom/liveBytes(), 2))) }

func liveBytes() float64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return float64(max(live[0].Value.Uint64(), 4<<20))
}

var sparing atomic.Int32

// Spare trades time for memory until done is called. It is for work that makes
// garbage quickly and has a stated limit on its memory.
func Spare() (done func()) {
	// The cycle that is under way may have been given the largest headroom.
	if sparing.Add(1) == 1 && paced.Load() {
		allow(minHeadroom)
	}
	return func() { sparing.Add(-1) }
}

// Return gives free memory back to the system, unless the heap is too small for that to matter.
func Return() {
	if !Tuned() {
		return
	}
	inUse := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(inUse)
	if inUse[0].Value.Uint64() > maxHeadroom/2 {
		debug.FreeOSMemory()
	}
}
