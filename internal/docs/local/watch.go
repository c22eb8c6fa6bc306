package local

import (
	"context"
	"hash/maphash"
	"os"
	"time"

	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/generator"
	"github.com/dowser-search/dowser/internal/runner"
)

// lookEvery is how long a change may go unnoticed. It is a judgement: each look costs a stat for each file.
const lookEvery = time.Second

// Watch returns when a file that the last read looked at has changed, or ctx ends.
// That includes files outside the folder, such as the generator's config.
func (s *Source) Watch(ctx context.Context) {
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if s.seen.Changed() {
			return
		}
	}
}

// changeDetector tells the debouncer whether a source's files are still being written.
type changeDetector struct {
	options Options
	seed    maphash.Seed
	// names is a hash of the files' names at the latest look, and versions one of their sizes and times.
	names, versions uint64
}

// look lists the folder afresh, since a copy in progress fills folders that
// the last read never saw. Only files that may be pages count, so a log that
// grows beside them holds nothing up.
func (d *changeDetector) look() runner.Change {
	var names, versions uint64
	for _, file := range d.pageFiles() {
		if info, err := os.Stat(file); err == nil {
			names += maphash.String(d.seed, file)
			versions += maphash.Comparable(d.seed, [2]int64{info.Size(), info.ModTime().UnixNano()})
		}
	}
	change := runner.Unchanged
	if names != d.names {
		change = runner.Incomplete
	} else if versions != d.versions {
		change = runner.Rewritten
	}
	d.names, d.versions = names, versions
	return change
}

// pageFiles leaves it to the read to say why a source cannot be listed.
func (d *changeDetector) pageFiles() (paths []string) {
	files, err := folder.Open(d.options.Path, &folder.Snapshot{})
	if err != nil {
		return []string{d.options.Path}
	}
	defer files.Close()
	names, _, _ := files.List(".", func(name string) bool { return generator.Matches(d.options.Exclude, name) })
	for _, name := range names {
		if formatOf(name) != formatOther {
			paths = append(paths, files.Path(name))
		}
	}
	return paths
}
