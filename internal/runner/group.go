package runner

import (
	"context"
	"fmt"
	"runtime"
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

// maxWorkers bounds the cores that index at once, since each needs memory of its own. It is a judgement.
const maxWorkers = 8

// InParallel does jobs numbered from zero on several cores, and starts no more once ctx has ended.
// Each core calls newWorker once, so a worker can keep its buffers from one job to the next.
func InParallel(ctx context.Context, jobs int, newWorker func() func(job int)) {
	var next atomic.Int64
	var workers Group
	for range min(runtime.GOMAXPROCS(0), maxWorkers, jobs) {
		workers.Go(func() {
			do := newWorker()
			for job := next.Add(1) - 1; job < int64(jobs) && ctx.Err() == nil; job = next.Add(1) - 1 {
				do(int(job))
			}
		})
	}
	workers.Wait()
}

// Recovering makes a panic in work its error. It is for an errgroup, whose goroutines nothing else recovers.
func Recovering(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the request panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		return work()
	}
}
