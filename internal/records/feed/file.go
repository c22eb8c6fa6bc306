package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/table"
)

const (
	// A file is polled because change events are lost on network and container mounts.
	statInterval = 250 * time.Millisecond
	// settleTime is how long a changed file must stay as it is before it is read.
	settleTime = time.Second
)

var errStillChanging = errors.New("the file changed while it was being read")

type fileFeed struct {
	path   string
	format datafile.Format
	mapper *table.Mapper
	log    *slog.Logger
	// last describes the last good read.
	last *datafile.Summary
}

func newFileFeed(category *config.Category, log *slog.Logger) (Feed, error) {
	format, err := datafile.FormatOf(category.File.Path)
	if err != nil {
		return nil, err
	}
	feed := &fileFeed{path: category.File.Path, format: format, mapper: table.NewMapper(category), log: log}
	if category.Engine == config.EngineOpenSearch {
		feed.last = datafile.Inherited()
	}
	return feed, nil
}

func (f *fileFeed) Once(ctx context.Context, store records.Store, source *health.Source) error {
	return f.load(ctx, store, source, f.stat())
}

func (f *fileFeed) Run(ctx context.Context, store records.Store, source *health.Source) {
	failures := outage{log: f.log, what: "loading the file"}
	for version := f.stat(); ctx.Err() == nil; {
		err := f.load(ctx, store, source, version)
		retry := failures.note(ctx, err)
		if _, isBad := errors.AsType[*datafile.Error](err); isBad {
			retry = 0 // the same bytes would fail in the same way
		}
		version = f.await(ctx, version, retry)
	}
}

// await returns once the file has changed and settled, or has stayed as it was for retry, unless that is zero.
func (f *fileFeed) await(ctx context.Context, read os.FileInfo, retry time.Duration) os.FileInfo {
	last, since, wait := read, time.Now(), retry
	for sleep(ctx, statInterval) {
		if now := f.stat(); !sameVersion(now, last) {
			last, since, wait = now, time.Now(), settleTime
		} else if wait > 0 && time.Since(since) >= wait {
			break
		}
	}
	return last
}

// stat returns nil for a file that is not there; opening it says why.
func (f *fileFeed) stat() os.FileInfo {
	info, _ := os.Stat(f.path)
	return info
}

func sameVersion(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (f *fileFeed) load(ctx context.Context, store records.Store, source *health.Source, version os.FileInfo) error {
	var summary datafile.Summary
	size, err := replace(ctx, store, source, func(emit func(*records.Record) bool) error {
		file, err := f.open(version)
		if err != nil {
			return err
		}
		summary, err = datafile.Read(file, f.path, f.format, f.mapper, f.last, emit)
		_ = file.Close()
		if !sameVersion(f.stat(), version) {
			return fmt.Errorf("%s: %w", f.path, errStillChanging)
		}
		return err
	})
	if err != nil {
		source.Failed(err)
		return err
	}
	f.last = &summary
	for _, warning := range summary.Warnings {
		f.log.WarnContext(ctx, warning, "file", f.path)
	}
	if size == 0 {
		f.log.WarnContext(ctx, "the file has no rows", "file", f.path)
	}
	source.Loaded(size, 0)
	f.log.DebugContext(ctx, "loaded the file", "rows", size)
	return nil
}

func (f *fileFeed) open(version os.FileInfo) (io.ReadCloser, error) {
	if version != nil && !version.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, fmt.Errorf("%s is not a regular file", f.path)
	}
	return os.Open(f.path)
}
