// Package lease keeps other systems' answers for a promised time: a membership
// lookup, an introspected token, an exchanged token.
package lease

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"
)

// Lease is an answer and the time until which it may be used.
type Lease[V any] struct {
	Value V
	// Expires should be counted from when the read began, as the truth may have changed since.
	Expires time.Time
	// Size is roughly the bytes that Value holds.
	Size int
}

// overhead is roughly the bytes that an entry holds besides its value.
const overhead = 256

// Cache is a bounded table of leases, with one read in flight for each key. Errors are never kept.
type Cache[V any] struct {
	held    *otter.Cache[[sha256.Size]byte, Lease[V]]
	flights singleflight.Group
}

// NewCache returns a cache of about maxBytes.
func NewCache[V any](maxBytes uint64) *Cache[V] {
	type key = [sha256.Size]byte
	return &Cache[V]{held: otter.Must(&otter.Options[key, Lease[V]]{
		MaximumWeight: maxBytes,
		Weigher:       func(_ key, l Lease[V]) uint32 { return uint32(l.Size + overhead) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[key, Lease[V]]) time.Duration {
			return max(time.Until(e.Value.Expires), time.Millisecond)
		}),
	})}
}

// Get returns a lease that had not expired when Get was called.
//
// Others may be waiting for the same read, so it runs on when ctx ends and
// must have a timeout of its own.
func (c *Cache[V]) Get(ctx context.Context, key string, read func(context.Context) (Lease[V], error)) (Lease[V], error) {
	asked, hash := time.Now(), sha256.Sum256([]byte(key))
	if l, ok := c.held.GetIfPresent(hash); ok && asked.Before(l.Expires) {
		return l, nil
	}
	for {
		flight := c.flights.DoChan(key, func() (any, error) {
			return c.fill(context.WithoutCancel(ctx), hash, read)
		})
		select {
		case <-ctx.Done():
			return Lease[V]{}, ctx.Err()
		case landed := <-flight:
			// A read that was already under way may be too old for this call. The next one cannot be.
			if r, _ := landed.Val.(reading[V]); landed.Err != nil || asked.Before(r.Expires) || !r.began.Before(asked) {
				return r.Lease, landed.Err
			}
		}
	}
}

// Forget drops a key's lease, so that the next Get reads again.
func (c *Cache[V]) Forget(key string) { c.held.Invalidate(sha256.Sum256([]byte(key))) }

type reading[V any] struct {
	Lease[V]
	began time.Time
}

func (c *Cache[V]) fill(ctx context.Context, hash [sha256.Size]byte, read func(context.Context) (Lease[V], error)) (r reading[V], err error) {
	// No request's recovery covers this goroutine.
	defer func() {
		if recover() != nil {
			err = errors.New("the read panicked")
		}
	}()
	r.began = time.Now()
	if l, ok := c.held.GetIfPresent(hash); ok && r.began.Before(l.Expires) {
		r.Lease = l // another read ended just now
		return r, nil
	}
	if r.Lease, err = read(ctx); err == nil && time.Now().Before(r.Expires) {
		c.held.Set(hash, r.Lease)
	}
	return r, err
}
