// Package health records how each source's loads have gone, for readiness,
// the status page and a terminal's progress line.
package health

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The reasons for which a source's data may not be served.
var (
	ErrNotLoaded = errors.New("the source has not been loaded")
	ErrStale     = errors.New("the last good read is older than max_age")
)

// Board lists the sources. The zero value is empty.
type Board struct {
	mu      sync.Mutex
	sources []*Source
}

// Add registers a source whose first load is still to come.
func (b *Board) Add(name string) *Source {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := &Source{settled: make(chan struct{})}
	s.status.Store(&Status{Name: name})
	b.sources = append(b.sources, s)
	return s
}

// Sources returns the sources in the order in which they were added.
func (b *Board) Sources() []*Source {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.sources)
}

// Status is a source at one moment.
type Status struct {
	Name string
	// Settled is set once the first load has ended, well or badly.
	Settled bool
	// Size counts the rows or sections of the last good load.
	Size int
	// Loaded is when the last good load ended; zero if there was none.
	Loaded time.Time
	// Expires is when that load's data may no longer be served; zero for never.
	Expires time.Time
	// Err is why the latest load failed; nil if it did not.
	Err error
}

// Source is one thing that loads. Its methods are safe for concurrent use.
type Source struct {
	// Progress counts the rows or pages that the running load has read.
	Progress atomic.Int64

	mu      sync.Mutex // orders writers; readers take no lock
	status  atomic.Pointer[Status]
	settled chan struct{}
}

// Loaded records a good load, which may be served for maxAge, or for ever if that is zero.
func (s *Source) Loaded(size int, maxAge time.Duration) {
	s.settle(func(st *Status) {
		st.Size, st.Loaded, st.Expires, st.Err = size, time.Now(), time.Time{}, nil
		if maxAge > 0 {
			st.Expires = st.Loaded.Add(maxAge)
		}
	})
}

// Failed records a bad load. The last good one still stands.
func (s *Source) Failed(err error) {
	s.settle(func(st *Status) { st.Err = err })
}

func (s *Source) settle(change func(*Status)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.Status()
	first := !next.Settled
	next.Settled = true
	change(&next)
	s.status.Store(&next)
	if first {
		close(s.settled)
	}
}

// Status returns the source's present state.
func (s *Source) Status() Status { return *s.status.Load() }

// Usable returns nil if the source's data may be served now.
func (s *Source) Usable() error {
	switch st := s.status.Load(); {
	case st.Loaded.IsZero():
		return ErrNotLoaded
	case !st.Expires.IsZero() && time.Until(st.Expires) < 0:
		return ErrStale
	}
	return nil
}

// Wait blocks until the first load has ended, well or badly.
func (s *Source) Wait(ctx context.Context) error {
	select {
	case <-s.settled:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
