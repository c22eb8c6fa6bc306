// Package feed keeps a store equal to a data file or a SQL query. It streams,
// so its memory does not grow with the source.
package feed

import (
	"context"
	"log/slog"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
)

// Feed reads one category's source. A read that fails leaves the store as it was.
type Feed interface {
	// Once loads the store, and reports the outcome to source too.
	Once(ctx context.Context, store records.Store, source *health.Source) error
	// Run loads the store, then keeps it current until ctx ends. It logs failures and retries them.
	Run(ctx context.Context, store records.Store, source *health.Source)
}

// New returns the feed of a category that has `file` or `sql`. It opens nothing yet.
func New(category *config.Category, log *slog.Logger) (Feed, error) {
	log = log.With("category", category.Name)
	if category.SQL != nil {
		return newSQLFeed(category, log)
	}
	return newFileFeed(category, log)
}

const (
	firstRetry = time.Second
	lastRetry  = 30 * time.Second
	// restFactor is how many times as long as a full read took its source is then left alone.
	restFactor = 10
	// progressStep is how many rows are read between two updates of the progress count.
	progressStep = 1024
)

// outage logs a run of failures once for each cause, and spaces out the retries.
type outage struct {
	log   *slog.Logger
	what  string
	cause string
	delay time.Duration
}

// note takes an attempt's outcome, and returns how long to wait before retrying it.
func (o *outage) note(ctx context.Context, err error) time.Duration {
	switch {
	case ctx.Err() != nil:
	case err == nil:
		if o.cause != "" {
			o.log.InfoContext(ctx, o.what+" works again")
		}
		o.cause, o.delay = "", 0
	default:
		if err.Error() != o.cause {
			o.log.ErrorContext(ctx, o.what+" failed", "error", err)
		}
		o.cause, o.delay = err.Error(), min(max(2*o.delay, firstRetry), lastRetry)
	}
	return o.delay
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

// scan is one full read of a source. It stops, with no error, where emit returns false.
type scan func(emit func(*records.Record) bool) error

// replace fills the store from a scan, which the store may run more than once, and returns how many rows that gave.
func replace(ctx context.Context, store records.Store, source *health.Source, read scan) (size int, err error) {
	err = store.Replace(ctx, func(yield func(*records.Record, error) bool) {
		rows, stopped := 0, false
		err := read(func(record *records.Record) bool {
			if rows++; rows%progressStep == 0 {
				source.Progress.Store(int64(rows))
				if ctx.Err() != nil {
					return false
				}
			}
			stopped = !yield(record, nil)
			return !stopped
		})
		if stopped {
			return
		}
		if err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		size = rows
		source.Progress.Store(int64(rows))
	})
	return size, err
}
