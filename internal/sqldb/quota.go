package sqldb

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Work is a kind of background work. Each kind may hold only a part of a pool.
type Work uint8

// The kinds of background work.
const (
	FullRead Work = iota
	Poll
)

// ErrBusy means that a statement ran out of time behind others of the same subject.
// It says nothing about the state of the database.
var ErrBusy = errors.New("the caller's earlier statements used up its share of the database's connections")

// Caller says on whose behalf a statement runs. The zero value is Dowser itself.
type Caller struct {
	Issuer, Subject string
	// Source is the category or the lookup that asks.
	Source string
}

// quotas divides a pool's connections, first come first served.
//
// Of ten, full reads may hold four and polls two, which leaves four that only searches and
// lookups use. One subject may hold two, and only one for each source, so that a slow
// category leaves room for the subject's others. No part is less than one connection.
// The proportions are judgements, not measurements.
type quotas struct {
	size        int64
	connections *semaphore.Weighted
	background  map[Work]*semaphore.Weighted
	subjects    shares
	sources     shares
}

func newQuotas(size int) *quotas {
	tenths := func(n int) int64 { return int64(max(1, size*n/10)) }
	return &quotas{
		size:        int64(size),
		connections: semaphore.NewWeighted(int64(size)),
		background:  map[Work]*semaphore.Weighted{FullRead: semaphore.NewWeighted(tenths(4)), Poll: semaphore.NewWeighted(tenths(2))},
		subjects:    shares{size: tenths(2), held: map[Caller]*share{}},
		sources:     shares{size: tenths(1), held: map[Caller]*share{}},
	}
}

// Reserve waits, first come first served, for the right to run statements of one kind, one
// at a time. It fails only when ctx ends. Calling release more than once is harmless.
func (db *DB) Reserve(ctx context.Context, kind Work) (release func(), err error) {
	quota := db.quotas.background[kind]
	if err := quota.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	return sync.OnceFunc(func() { quota.Release(1) }), nil
}

// permits holds a function to release each semaphore that one statement has acquired.
type permits []func()

// take waits for the caller's share, and then for a connection. The permits must be released even after an error.
//
// It returns the context in which the statement is to run. That is busyCtx if the statement has spent
// over a tenth of its time behind the caller's own, so that a timeout is blamed on the caller.
func (q *quotas) take(ctx, busyCtx context.Context, caller Caller) (_ context.Context, taken permits, err error) {
	if caller != (Caller{}) {
		start := time.Now()
		behindSource := q.sources.take(busyCtx, caller, &taken)
		behindSubject := q.subjects.take(busyCtx, Caller{Issuer: caller.Issuer, Subject: caller.Subject}, &taken)
		deadline, _ := ctx.Deadline()
		if busyCtx.Err() != nil || (behindSource || behindSubject) && time.Since(start) > deadline.Sub(start)/10 {
			ctx = busyCtx
		}
	}
	if err := q.connections.Acquire(ctx, 1); err != nil {
		return ctx, taken, err
	}
	return ctx, append(taken, func() { q.connections.Release(1) }), nil
}

func (p permits) release() {
	for _, release := range p {
		release()
	}
}

// withBusyDeadline returns a context that ends with ErrBusy a tenth sooner than ctx would. Whoever
// waits for the same deadline then hears the cause, instead of taking it for an outage.
func withBusyDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, deadline.Add(-time.Until(deadline)/10), ErrBusy)
}

// shares has a semaphore for each caller that holds one or waits for one.
type shares struct {
	size int64
	mu   sync.Mutex
	held map[Caller]*share
}

type share struct {
	slots *semaphore.Weighted
	users int64
}

// take acquires the caller's semaphore, unless ctx ends first. It reports whether it had to wait.
func (s *shares) take(ctx context.Context, caller Caller, taken *permits) (waited bool) {
	s.mu.Lock()
	own := s.held[caller]
	if own == nil {
		own = &share{slots: semaphore.NewWeighted(s.size)}
		s.held[caller] = own
	}
	own.users++
	waited = own.users > s.size
	s.mu.Unlock()

	err := own.slots.Acquire(ctx, 1)
	*taken = append(*taken, func() {
		if err == nil {
			own.slots.Release(1)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		own.users--
		if own.users == 0 {
			delete(s.held, caller)
		}
	})
	return waited
}
