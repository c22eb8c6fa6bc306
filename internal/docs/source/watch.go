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
	"github.com/dowser-search/dowser/internal/docs/generator"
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
	// sum is that of the source's files at the latest look.
	sum uint64
}

func newWatched(cfg config.DocsSource) *watched {
	w := &watched{local: local{config: cfg, seen: &folder.Snapshot{}}, seed: maphash.MakeSeed()}
	w.debouncer.Moved = w.hasMoved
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

// hasMoved lists the folder afresh, since a copy in progress fills folders that
// the last read never saw. Only files that may be pages count, so a log that
// grows beside them holds nothing up.
func (w *watched) hasMoved() bool {
	var sum maphash.Hash
	sum.SetSeed(w.seed)
	for _, file := range w.pageFiles() {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&sum, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	before := w.sum
	w.sum = sum.Sum64()
	return w.sum != before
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
