package runner

import (
	"context"
	"errors"
	"time"
)

const (
	// SettleTime is how long changed files must stay as they are before they are read.
	SettleTime = time.Second
	// Files are polled, because change events are lost on network and container mounts.
	lookEvery = 250 * time.Millisecond
	// maxSettling is how long files may go on changing before that counts as a failure.
	maxSettling = 15 * time.Second
	// maxReads bounds how often a read starts over because the files changed under it.
	maxReads = 3
)

// ErrStillChanging is the failure of a source whose files do not stay still for long enough to be read.
var ErrStillChanging = errors.New("it is still being written")

// Debouncer keeps files from being read while they are being written. It is not safe for concurrent use.
type Debouncer struct {
	// Moved reports whether the files differ from what its previous call saw.
	Moved func() bool

	started   bool
	lastMoved time.Time
}

// Watch returns once the files have changed and then settled, or have been changing for too long.
func (d *Debouncer) Watch(ctx context.Context) {
	for !d.look() {
		if !sleep(ctx, lookEvery) {
			return
		}
	}
	d.Settle(ctx)
}

// Settle waits until the files have been still for SettleTime, and reports false if it gave up.
func (d *Debouncer) Settle(ctx context.Context) bool {
	giveUp := time.Now().Add(maxSettling)
	for d.look() || time.Since(d.lastMoved) < SettleTime {
		AttemptOf(ctx).Advance(0)
		if time.Now().After(giveUp) || !sleep(ctx, lookEvery) {
			return false
		}
	}
	return true
}

// Read calls read once the files have settled. read must call check after it has
// read them and before it uses what it got, and return the error if there is one.
func (d *Debouncer) Read(ctx context.Context, read func(check func() error) error) error {
	check := func() error {
		if d.look() {
			return ErrStillChanging
		}
		return nil
	}
	for range maxReads {
		if !d.Settle(ctx) {
			break
		}
		if err := read(check); !errors.Is(err, ErrStillChanging) {
			return err
		}
	}
	return ErrStillChanging
}

// look takes the files as they are first seen for settled, so that a start does not wait.
func (d *Debouncer) look() bool {
	moved := d.Moved() && d.started
	d.started = true
	if moved {
		d.lastMoved = time.Now()
	}
	return moved
}

// sleep reports whether the whole pause passed before ctx ended.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
