package sqldb

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Work is a kind of background work. Each kind may hold only a part of a pool.
type Work uint8

// The kinds of background work.
const (
	FullRead Work = iota
	Poll
)

// turns divides a pool's connections. Of ten, full reads may hold four and polls two, which leaves
// four that only searches and lookups use. Each kind gets at least one turn, however small the pool.
type turns struct {
	background map[Work]*semaphore.Weighted
}

func newTurns(size int) *turns {
	fifths := func(n int) *semaphore.Weighted { return semaphore.NewWeighted(int64(max(1, size*n/5))) }
	return &turns{background: map[Work]*semaphore.Weighted{FullRead: fifths(2), Poll: fifths(1)}}
}

// Reserve waits, first come first served, for a turn to run statements of one kind, one
// at a time. It fails only when ctx ends. Calling release more than once is harmless.
func (db *DB) Reserve(ctx context.Context, kind Work) (release func(), err error) {
	lane := db.turns.background[kind]
	if err := lane.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	return sync.OnceFunc(func() { lane.Release(1) }), nil
}
