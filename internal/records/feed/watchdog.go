package feed

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

const (
	leastPatience = 10 * time.Second
	mostPatience  = 10 * time.Minute
)

// watchdog gives up on a database that has gone silent. No fixed timeout suits
// both a small table and a large sort, so it learns from the reads that it sees.
type watchdog struct {
	least time.Duration
	// patience is the longest silence that a read may have. It is zero until one
	// has ended, and that one may take mostPatience over its first row.
	patience time.Duration
}

func errSilent(after time.Duration) error {
	return fmt.Errorf("the database sent nothing for %s", after.Round(time.Second))
}

// scan is db.Scan under watch. Time spent in visit is not the database's.
func (w *watchdog) scan(ctx context.Context, db *sqldb.DB, s sqldb.Statement, visit func([]table.Value) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var steps atomic.Int64 // odd while visit runs
	var gaveUp atomic.Bool
	go func(w watchdog) {
		if silence := w.watch(ctx, &steps); silence > 0 {
			gaveUp.Store(true)
			cancel(errSilent(silence))
		}
	}(*w)

	start := time.Now()
	_, err := db.Scan(ctx, s, func(row []table.Value) bool {
		steps.Add(1)
		more := visit(row)
		steps.Add(1)
		return more
	})
	if gaveUp.Load() {
		w.patience = min(2*max(w.patience, w.least), mostPatience)
	} else if err == nil {
		w.patience = max(w.least, 5*time.Since(start))
	}
	return err
}

// watch returns the patience that ran out, or zero if ctx ended first.
func (w watchdog) watch(ctx context.Context, steps *atomic.Int64) time.Duration {
	last, since := int64(0), time.Now()
	for sleep(ctx, w.least/10) {
		patience := max(w.patience, w.least)
		if w.patience == 0 && last == 0 {
			patience = mostPatience
		}
		if now := steps.Load(); now != last || now%2 == 1 {
			last, since = now, time.Now()
		} else if time.Since(since) >= patience {
			return patience
		}
	}
	return 0
}
