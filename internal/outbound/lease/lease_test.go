package lease_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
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
	cache, s := lease.NewCache[int32](1<<20), newSource(0)
	var first sync.WaitGroup
	first.Go(func() { _, _ = cache.Get(t.Context(), "k", s.read) })
	<-s.started
	time.AfterFunc(20*time.Millisecond, func() { close(s.gate) })
	if l, _ := cache.Get(t.Context(), "k", s.read); l.Value != 2 {
		t.Errorf("got read %d", l.Value)
	}
	first.Wait()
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
	cache, s := lease.NewCache[int32](10_000), newSource(time.Hour)
	close(s.gate)
	const keys = 400
	for i := range 2 * keys {
		if _, err := cache.Get(t.Context(), fmt.Sprint(i%keys), s.read); err != nil {
			t.Fatal(err)
		}
	}
	if s.reads.Load() == keys {
		t.Error("forty times the bound was kept")
	}
}
