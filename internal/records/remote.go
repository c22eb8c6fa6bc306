package records

import (
	"context"
	"fmt"
	"time"
)

// A remoteCall is work that waits for another system. It runs on a goroutine
// of its own, so that neither its panic nor its deafness to a deadline reaches the caller.
type remoteCall struct {
	timeout time.Duration
	expired <-chan struct{}
	cancel  context.CancelFunc
	// err may be read once done is closed.
	done chan struct{}
	err  error
}

func (c *remoteCall) start(ctx context.Context, timeout time.Duration, work func(context.Context) error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	*c = remoteCall{timeout: timeout, expired: limited.Done(), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		defer func() {
			if cause := recover(); cause != nil {
				c.err = fmt.Errorf("the backend panicked: %v", cause)
			}
		}()
		c.err = work(limited)
	}()
}

// wait returns the work's outcome. After an error the work may still be running, so nothing that it writes may be read.
func (c *remoteCall) wait() error {
	defer c.cancel()
	select {
	case <-c.done:
	case <-c.expired:
	}
	// While another call was awaited, this one may have both ended in time and expired.
	select {
	case <-c.done:
		return c.err
	default:
		return fmt.Errorf("no answer within %s: %w", c.timeout, context.DeadlineExceeded)
	}
}
