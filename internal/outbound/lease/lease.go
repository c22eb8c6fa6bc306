// Package lease caches other systems' answers until each expires, such as a
// lookup's rows, an introspected token or an exchanged token.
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
	entries *otter.Cache[[sha256.Size]byte, Lease[V]]
	flights singleflight.Group
}

// NewCache returns a cache of about maxBytes.
func NewCache[V any](maxBytes uint64) *Cache[V] {
	type key = [sha256.Size]byte
	return &Cache[V]{entries: otter.Must(&otter.Options[key, Lease[V]]{
		MaximumWeight: maxBytes,
		Weigher:       func(_ key, l Lease[V]) uint32 { return uint32(l.Size + overhead) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[key, Lease[V]]) time.Duration {
			return max(time.Until(e.Value.Expires), time.Millisecond)
		}),
	})}
}

// Get returns a lease that had not expired when Get was called.
//
// Others may be waiting for the same read, so it continues when ctx ends and
// must have a timeout of its own.
func (c *Cache[V]) Get(ctx context.Context, key string, read func(context.Context) (Lease[V], error)) (Lease[V], error) {
	asked, hash := time.Now(), sha256.Sum256([]byte(key))
	if l, ok := c.entries.GetIfPresent(hash); ok && asked.Before(l.Expires) {
		return l, nil
	}
	for {
		flight := c.flights.DoChan(key, func() (any, error) {
			return c.fill(context.WithoutCancel(ctx), hash, read)
		})
		select {
		case <-ctx.Done():
			return Lease[V]{}, ctx.Err()
		case shared := <-flight:
			// A read that was already under way may have expired before this call began. The next read cannot have.
			r, _ := shared.Val.(readResult[V])
			if shared.Err != nil || asked.Before(r.lease.Expires) || !r.began.Before(asked) {
				return r.lease, shared.Err
			}
		}
	}
}

// Forget drops a key's lease, so that the next Get reads again.
func (c *Cache[V]) Forget(key string) { c.entries.Invalidate(sha256.Sum256([]byte(key))) }

type readResult[V any] struct {
	lease Lease[V]
	began time.Time
}

func (c *Cache[V]) fill(ctx context.Context, hash [sha256.Size]byte, read func(context.Context) (Lease[V], error)) (r readResult[V], err error) {
	// This runs on a goroutine of its own, where a panic would end the process.
	defer func() {
		if recover() != nil {
			err = errors.New("the read panicked")
		}
	}()
	r.began = time.Now()
	if l, ok := c.entries.GetIfPresent(hash); ok && r.began.Before(l.Expires) {
		r.lease = l // Another read ended just now.
		return r, nil
	}
	r.lease, err = read(ctx)
	if err == nil && time.Now().Before(r.lease.Expires) {
		c.entries.Set(hash, r.lease)
	}
	return r, err
}
