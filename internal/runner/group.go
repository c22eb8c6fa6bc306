package runner

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Group is a sync.WaitGroup for the goroutines of a load. A panic in one of them would
// end the process, so Wait raises it again on the load's own goroutine, where the runner recovers.
type Group struct {
	running  sync.WaitGroup
	panicked atomic.Pointer[string]
}

// Go runs work on a new goroutine.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		work()
	})
}

// Wait returns when all the work has, and panics if any of it did.
func (g *Group) Wait() {
	g.running.Wait()
	if cause := g.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}
