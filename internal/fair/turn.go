package fair

import (
	"context"
	"runtime"
	"time"
)

// Turn is one admitted call's use of its share. Only one goroutine at a time
// may use it. A nil Turn is that of a call with no share, which never waits.
//
// Methods that return an error do so only where the context has ended.
type Turn struct {
	share *Share
	// since is when the call began to compute, or last let others run. It is zero during a pause.
	since time.Time
	slow  bool
	// hasCore is set while the call holds one of its share's cores.
	hasCore bool
}

type turnKey struct{}

// WithTurn returns a context that carries a call's turn to the code that works for it.
func WithTurn(ctx context.Context, t *Turn) context.Context {
	return context.WithValue(ctx, turnKey{}, t)
}

// TurnOf returns the context's turn, or nil if it has none.
func TurnOf(ctx context.Context) *Turn {
	t, _ := ctx.Value(turnKey{}).(*Turn)
	return t
}

// Start comes before the call computes: at first, and after each Pause.
func (t *Turn) Start(ctx context.Context) error {
	if t == nil {
		return nil
	}
	if t.slow || t.share.strained() {
		return t.TakeCore(ctx)
	}
	t.since = time.Now()
	return nil
}

// TakeCore is Start for work that is known to be slow.
func (t *Turn) TakeCore(ctx context.Context) error {
	if t == nil {
		return nil
	}
	t.stopClock()
	if !t.hasCore {
		if err := t.share.cores.Acquire(ctx, 1); err != nil {
			return err
		}
	}
	t.hasCore, t.since = true, time.Now()
	return nil
}

// Pace is for long computations to call every fraction of a millisecond. This
// is where a slow call waits for a core, and learns that its caller has left.
func (t *Turn) Pace(ctx context.Context) error {
	if t == nil {
		return ctx.Err()
	}
	if time.Since(t.since) <= quantum {
		return nil
	}
	t.markSlow()
	if err := ctx.Err(); err != nil {
		return err
	}
	// Where several subjects hold all cores between them, Go would let others run only every 10 ms.
	runtime.Gosched()
	return t.TakeCore(ctx)
}

// Pause comes before the call waits for anything, such as a database or its client.
func (t *Turn) Pause() {
	if t == nil {
		return
	}
	t.stopClock()
	if t.hasCore {
		t.share.cores.Release(1)
	}
	t.hasCore = false
}

// Remote pauses until the call may send so many requests to another system at
// once. It must call done when they have been answered.
func (t *Turn) Remote(ctx context.Context, requests int) (done func(), err error) {
	if t == nil {
		return func() {}, nil
	}
	t.Pause()
	weight := int64(min(requests, t.share.remoteSize))
	if err := t.share.remote.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	return func() { t.share.remote.Release(weight) }, nil
}

// End closes the call.
func (t *Turn) End() {
	if t == nil {
		return
	}
	t.Pause()
	if !t.slow {
		t.share.addStrain(-1)
	}
	t.share.open.Add(-1)
}

func (t *Turn) stopClock() {
	if !t.since.IsZero() && time.Since(t.since) > quantum {
		t.markSlow()
	}
	t.since = time.Time{}
}

func (t *Turn) markSlow() {
	if !t.slow {
		t.slow = true
		t.share.addStrain(slowCallStrain)
	}
}
