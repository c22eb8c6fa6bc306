package source

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/generator"
	"github.com/dowser-search/dowser/internal/runner"
)

// lookEvery is how long a change may go unnoticed. Each look costs a stat for each file.
const lookEvery = time.Second

// watched is a local source that is read only while it is still, so that a
// folder which is being refilled is never served half full.
type watched struct {
	local     local
	debouncer runner.Debouncer
	seed      maphash.Seed
	// These are sums of the files' names, and of their sizes and times, at the latest look.
	names, versions uint64
}

func newWatched(cfg config.DocsSource) *watched {
	w := &watched{local: local{config: cfg, seen: &folder.Snapshot{}}, seed: maphash.MakeSeed()}
	w.debouncer.Look = w.look
	return w
}

// Watch looks at all that the last read did, which includes files outside the folder, such as the generator's config.
func (w *watched) Watch(ctx context.Context) {
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if w.local.Changed() {
			return
		}
	}
}

func (w *watched) Read(ctx context.Context) (harvest docs.Harvest, err error) {
	err = w.debouncer.Read(ctx, func(check func() error) (err error) {
		harvest.Pages, harvest.Problems, err = w.local.Read(ctx)
		if moved := check(); moved != nil {
			return moved
		}
		return err
	})
	if errors.Is(err, runner.ErrStillChanging) {
		return docs.Harvest{}, fmt.Errorf("docs source %s: %w", w.local.config.Path, err)
	}
	return harvest, err
}

// look lists the folder afresh, since a copy in progress fills folders that
// the last read never saw. Only files that may be pages count, so a log that
// grows beside them holds nothing up.
func (w *watched) look() runner.Change {
	var names, versions uint64
	for _, file := range w.pageFiles() {
		if info, err := os.Stat(file); err == nil {
			names += maphash.String(w.seed, file)
			versions += maphash.Comparable(w.seed, [2]int64{info.Size(), info.ModTime().UnixNano()})
		}
	}
	change := runner.Unchanged
	if names != w.names {
		change = runner.Incomplete
	} else if versions != w.versions {
		change = runner.Rewritten
	}
	w.names, w.versions = names, versions
	return change
}

// pageFiles leaves it to the read to say why a source cannot be listed.
func (w *watched) pageFiles() (paths []string) {
	cfg := &w.local.config
	files, err := folder.Open(cfg.Path, &folder.Snapshot{})
	if err != nil {
		return []string{cfg.Path}
	}
	defer files.Close()
	names, _, _ := files.List(".", func(name string) bool { return generator.Matches(cfg.Exclude, name) })
	for _, name := range names {
		if formatOf(name) != formatOther {
			paths = append(paths, files.Path(name))
		}
	}
	return paths
}
