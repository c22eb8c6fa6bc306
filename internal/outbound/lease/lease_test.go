package lease_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dowser-search/dowser/internal/outbound/lease"
)

// source numbers its reads, each of which waits for the gate.
type source struct {
	ttl     time.Duration
	reads   atomic.Int32
	started chan struct{}
	gate    chan struct{}
}

func newSource(ttl time.Duration) *source {
	return &source{ttl: ttl, started: make(chan struct{}, 1000), gate: make(chan struct{})}
}

func (s *source) read(ctx context.Context) (lease.Lease[int32], error) {
	l := lease.Lease[int32]{Value: s.reads.Add(1), Expires: time.Now().Add(s.ttl), Size: 1000}
	s.started <- struct{}{}
	<-s.gate
	return l, ctx.Err()
}

func TestOneReadServesEveryone(t *testing.T) {
	cache, s := lease.NewCache[int32](1<<20), newSource(time.Hour)
	ctx, hangUp := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	callers.Go(func() { _, _ = cache.Get(ctx, "k", s.read) })
	<-s.started
	hangUp()
	callers.Wait()

	for range 20 {
		callers.Go(func() {
			if l, err := cache.Get(t.Context(), "k", s.read); l.Value != 1 || err != nil {
				t.Errorf("got read %d, %v; want the one whose caller hung up", l.Value, err)
			}
		})
	}
	close(s.gate)
	callers.Wait()
}

func TestAReadThatBeganTooEarlyIsNotShared(t *testing.T) {
	cache := lease.NewCache[int32](1 << 20)
	synctest.Test(t, func(t *testing.T) {
		s := newSource(time.Second)
		var early, late lease.Lease[int32]
		go func() { early, _ = cache.Get(t.Context(), "k", s.read) }()
		time.Sleep(2 * time.Second)
		go func() { late, _ = cache.Get(t.Context(), "k", s.read) }()
		synctest.Wait()
		if s.reads.Load() != 1 {
			t.Errorf("the late caller does not wait for the read under way: %d reads", s.reads.Load())
		}
		close(s.gate)
		synctest.Wait()
		if early.Value != 1 || late.Value != 2 {
			t.Errorf("the callers got reads %d and %d", early.Value, late.Value)
		}
	})
}

func TestFailuresAreNotKept(t *testing.T) {
	cache, s := lease.NewCache[int32](1<<20), newSource(time.Hour)
	close(s.gate)
	for _, read := range []func(context.Context) (lease.Lease[int32], error){
		func(context.Context) (lease.Lease[int32], error) {
			return lease.Lease[int32]{Expires: time.Now().Add(time.Hour)}, errors.New("down")
		},
		func(context.Context) (lease.Lease[int32], error) { panic("a bug") },
	} {
		if _, err := cache.Get(t.Context(), "k", read); err == nil {
			t.Error("got no error")
		}
	}
	if l, err := cache.Get(t.Context(), "k", s.read); l.Value != 1 || err != nil {
		t.Errorf("got read %d, %v", l.Value, err)
	}
}

func TestSizeIsBounded(t *testing.T) {
	const keys, fit = 400, 10 // Each value has a size of 1000.
	cache, s := lease.NewCache[int32](fit*1000), newSource(time.Hour)
	close(s.gate)
	countHits := func(read func(context.Context) (lease.Lease[int32], error)) (hits int) {
		for i := range keys {
			if _, err := cache.Get(t.Context(), fmt.Sprint(i), read); err == nil {
				hits++
			}
		}
		return hits
	}
	countHits(s.read)
	miss := func(context.Context) (lease.Lease[int32], error) {
		return lease.Lease[int32]{}, errors.New("not cached")
	}
	// The cache evicts in the background.
	kept := countHits(miss)
	for deadline := time.Now().Add(30 * time.Second); kept > fit && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
		kept = countHits(miss)
	}
	if kept == 0 || kept > fit {
		t.Errorf("%d values are kept, where %d fit", kept, fit)
	}
}
