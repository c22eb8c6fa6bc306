package heap_test

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/runner/heap"
)

func TestGarbageDoesNotGrowWithFlatData(t *testing.T) {
	t.Setenv("GOGC", "")
	heap.Tune()
	const size = 512 << 20
	index := make([]byte, size)
	goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	for deadline := time.Now().Add(30 * time.Second); ; {
		runtime.GC()
		metrics.Read(goal)
		if goal[0].Value.Uint64() < size*12/10 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("with %d bytes live the heap may grow to %d", size, goal[0].Value.Uint64())
		}
	}
	runtime.KeepAlive(index)
}
