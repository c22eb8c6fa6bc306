package fair

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/semaphore"
)

// The tests run on a simulated clock, where sleeping stands for computing.

func admit(t *testing.T, s *Share) *Turn {
	t.Helper()
	turn, err := s.Admit(Call)
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

func oneCore(perSecond float64) *Share {
	s := NewShare(perSecond)
	s.cores = semaphore.NewWeighted(1)
	return s
}

// burst makes so many calls at once, and returns how long they took together.
func burst(t *testing.T, s *Share, calls int, work func(*Turn) error) time.Duration {
	t.Helper()
	start := time.Now()
	var running sync.WaitGroup
	for range calls {
		turn := admit(t, s)
		running.Go(func() {
			defer turn.End()
			if err := errors.Join(turn.Start(t.Context()), work(turn)); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	return time.Since(start)
}

func computing(d time.Duration) func(*Turn) error {
	return func(*Turn) error {
		time.Sleep(d)
		return nil
	}
}

func TestOnlySlowCallsQueueForACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const step = quantum + time.Microsecond
		s := oneCore(0)
		for _, c := range []struct {
			name string
			work func(*Turn) error
			want time.Duration
		}{
			{"quick calls run side by side", computing(quantum / 2), quantum / 2},
			{"calls that prove slow go on one at a time", func(turn *Turn) error {
				time.Sleep(step)
				defer time.Sleep(time.Second)
				return turn.Pace(t.Context())
			}, step + 20*time.Second},
			{"the next ones queue from their start", computing(time.Second), 20 * time.Second},
			{"a call that waits holds no core", func(turn *Turn) error {
				turn.Pause()
				time.Sleep(time.Second)
				return turn.Start(t.Context())
			}, time.Second},
			{"quick calls have relieved the share", computing(quantum / 2), quantum / 2},
		} {
			if took := burst(t, s, 20, c.work); took != c.want {
				t.Errorf("%s: they took %v, want %v", c.name, took, c.want)
			}
		}
	})
}

func TestACallStopsWaitingWhenItsCallerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := oneCore(50)
		first, second := admit(t, s), admit(t, s)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := first.TakeCore(ctx); err != nil {
			t.Fatal(err)
		}
		if second.TakeCore(ctx) == nil || first.Pace(ctx) == nil {
			t.Error("a call went on without its caller")
		}
		first.End()
		second.End()
		if !s.cores.TryAcquire(1) || s.open.Load() != 0 {
			t.Errorf("the core is still held, or %d calls are open", s.open.Load())
		}
	})
}

func TestSearchesOfOtherSystemsWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var answered atomic.Int64
		took := burst(t, oneCore(50), 3*minRemote, func(turn *Turn) error {
			done, err := turn.Remote(t.Context(), 2)
			if err == nil {
				time.Sleep(time.Second)
				answered.Add(1)
				done()
			}
			return err
		})
		if took != 6*time.Second || answered.Load() != 3*minRemote {
			t.Errorf("%d were answered in %v", answered.Load(), took)
		}
	})
}

func TestOpenCallsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewShare(50)
		var last *Turn
		for range 100 {
			last = admit(t, s)
			time.Sleep(time.Second)
		}
		_, err := s.Admit(Call)
		if limit, ok := errors.AsType[*LimitError](err); !ok || !limit.TooManyOpen {
			t.Errorf("the call after the last got %v", err)
		}
		last.End()
		admit(t, s)
	})
}

func TestHandshakesCountOnceTheirAllowanceIsSpent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for handshakes, wantWait := range map[int]int{handshakeBurst: 0, handshakeBurst + 1: 10} {
			s := NewShare(0.1)
			for range handshakes {
				if _, err := s.Admit(Handshake); err != nil {
					t.Fatal(err)
				}
			}
			_, err := s.Admit(Call)
			wait := 0
			if limit, ok := errors.AsType[*LimitError](err); ok {
				wait = limit.RetryAfter
			}
			if wait != wantWait {
				t.Errorf("after %d handshakes a call must wait %d s, want %d", handshakes, wait, wantWait)
			}
		}
	})
}
