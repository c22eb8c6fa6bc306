package feed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/tabular"
)

// fileSource reads a data file, and again each time that it has changed and settled.
type fileSource struct {
	runner.Debouncer
	cfg    *config.File
	format datafile.Format
	mapper *tabular.Mapper
	store  records.Store
	// seen is the file at the latest look, or nil if it was not there.
	seen os.FileInfo
	// last describes the last good read.
	last *datafile.Summary
}

func newFileFeed(category *config.Category, store records.Store) (Feed, error) {
	format, err := datafile.FormatOf(category.File.Path)
	if err != nil {
		return Feed{}, err
	}
	f := &fileSource{cfg: category.File, format: format, mapper: tabular.NewMapper(category), store: store}
	f.Look = f.look
	if category.Engine == config.EngineOpenSearch {
		f.last = datafile.Inherited()
	}
	return Feed{Reads: f}, nil
}

func (f *fileSource) look() runner.Change {
	before := f.seen
	f.seen, _ = os.Stat(f.cfg.Path) // Opening the file will say why it is not there.
	switch {
	case before == nil && f.seen == nil:
		return runner.Unchanged
	case before == nil || f.seen == nil:
		return runner.Incomplete
	case !os.SameFile(before, f.seen):
		return runner.Rewritten // It was renamed into place. If it is being written too, the next look shows that.
	case before.Size() != f.seen.Size() || !before.ModTime().Equal(f.seen.ModTime()):
		return runner.Incomplete
	}
	return runner.Unchanged
}

// Load implements runner.Source.
func (f *fileSource) Load(ctx context.Context) (runner.Result, error) {
	began := time.Now()
	var size int
	var summary datafile.Summary
	err := f.Read(ctx, func(check func() error) (err error) {
		size, err = replace(ctx, f.store, func(emit func(*records.Record) bool) (err error) {
			summary, err = f.scan(emit)
			if moved := check(); moved != nil {
				return moved
			}
			return err
		})
		return err
	})
	if errors.Is(err, runner.ErrStillChanging) {
		err = fmt.Errorf("%s: %w", f.cfg.Path, err)
	}
	if err != nil {
		_, inContent := errors.AsType[*datafile.Error](err)
		return runner.Result{Schedule: runner.Schedule{NoRetry: inContent}}, err
	}
	f.last = &summary

	warnings := leftOut(&summary.Bad)
	for _, warning := range summary.Warnings {
		warnings = append(warnings, f.cfg.Path+": "+warning)
	}
	if size == 0 {
		warnings = append(warnings, f.cfg.Path+": the file has no rows")
	}
	return runner.Result{
		Size: size, LeftOut: summary.Bad.Count, Warnings: warnings,
		Lag: runner.SettleTime + time.Since(began), MaxAge: f.cfg.MaxAge,
	}, nil
}

func (f *fileSource) scan(emit func(*records.Record) bool) (datafile.Summary, error) {
	if f.seen != nil && !f.seen.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return datafile.Summary{}, fmt.Errorf("%s is not a regular file", f.cfg.Path)
	}
	file, err := os.Open(f.cfg.Path)
	if err != nil {
		return datafile.Summary{}, err
	}
	defer file.Close()
	return datafile.Read(file, f.cfg.Path, f.format, f.mapper, f.last, emit)
}
