package sqldb

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/tabular"
)

// These values are judgements, not measurements.
const (
	// interruptPause comes before each request to stop a statement. Most end by
	// themselves within it, or at the server's own timeout, which costs the server less.
	interruptPause = 25 * time.Millisecond
	// stopTimeout is how long a statement has to stop before its connection is dropped.
	stopTimeout = 2 * time.Second
)

var errClosed = errors.New("the database's connections have been closed")

// Scan streams a statement's rows to visit, until that returns false. The slice
// is reused for the next row. A result that is cut off is an error.
//
// Scan returns as soon as ctx ends. The statement is then stopped in the background, and
// counts against its quotas until it has stopped, so that callers who leave cannot pile up work on the server.
func (db *DB) Scan(ctx context.Context, s Statement, visit func(row []tabular.Value) bool) ([]Column, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(db.lifetime, func() { cancel(errClosed) })()
	busyCtx, stop := withBusyDeadline(ctx)
	defer stop()

	var columns []Column
	ctx, taken, err := db.quotas.take(ctx, busyCtx, s.Caller)
	if err == nil {
		columns, err = db.run(ctx, s, visit, taken)
	} else {
		taken.release()
	}
	// The server's timeout may be noticed before ours. MySQL can even report
	// success for a statement that it cut short, so a late result never counts.
	if deadline, ok := ctx.Deadline(); ok && time.Now().After(deadline) {
		<-ctx.Done()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return columns, err
}

// run gives the statement a goroutine that may outlive the call, though its calls of visit never do.
func (db *DB) run(ctx context.Context, s Statement, visit func([]tabular.Value) bool, taken permits) ([]Column, error) {
	var visiting sync.Mutex
	var guardedVisit func([]tabular.Value) bool
	if visit != nil {
		guardedVisit = func(row []tabular.Value) bool {
			visiting.Lock()
			defer visiting.Unlock()
			return ctx.Err() == nil && visit(row)
		}
	}
	type outcome struct {
		columns  []Column
		err      error
		panicked string
	}
	ended := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
			taken.release()
			ended <- o
		}()
		o.columns, o.err = db.pool.scan(ctx, s, guardedVisit)
	}()
	select {
	case o := <-ended:
		if o.panicked != "" {
			panic(o.panicked) // Only the caller's goroutine has someone to recover.
		}
		return o.columns, o.err
	case <-ctx.Done():
		visiting.Lock()
		defer visiting.Unlock()
		return nil, ctx.Err()
	}
}

// supervise asks the server to stop a statement once ctx ends, where a driver would only drop
// the connection. It asks repeatedly, since a request that comes between two commands is lost.
//
// The driver is given the returned context, which ends stopTimeout after ctx. Calling
// finish ends the requests, and waits for one that is under way, which could otherwise cancel the next statement.
func supervise(ctx context.Context, interrupt func(context.Context) error) (driver context.Context, finish func()) {
	driver, drop := context.WithCancel(context.WithoutCancel(ctx))
	finished, quiet := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(quiet)
		time.AfterFunc(stopTimeout, drop)
		for pause := interruptPause; ; pause *= 2 {
			select {
			case <-finished:
				return
			case <-driver.Done():
				return
			case <-time.After(pause):
				_ = interrupt(driver) // If none gets through, the server's own timeout remains.
			}
		}
	})
	return driver, func() {
		close(finished)
		if !stop() {
			<-quiet
		}
	}
}

// timeLeft is the time until ctx's deadline in whole milliseconds, rounded up.
func timeLeft(ctx context.Context) (milliseconds int64, limited bool) {
	deadline, limited := ctx.Deadline()
	const most = 1<<31 - 1 // what the servers' settings can hold
	return min(max(time.Until(deadline).Milliseconds(), 0)+1, most), limited
}
