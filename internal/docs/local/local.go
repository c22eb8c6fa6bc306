// Package local reads the pages of a folder or a file on this machine, and
// notices when they change.
package local

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/generator"
	"github.com/dowser-search/dowser/internal/docs/format/markdown"
	"github.com/dowser-search/dowser/internal/runner"
)

// Options says which folder or file to read, and where it is published.
type Options struct {
	Path string
	// URL is where Path is published. If it is empty, pages get file: URLs.
	URL string
	// Style names the site's generator. If it is empty, the generator is known by its config file.
	Style generator.Style
	// Exclude holds patterns, as in .gitignore, of the files that are left out.
	Exclude []string
	// ExcludeIsComplete makes Exclude take the place of the generator's own exclusions.
	ExcludeIsComplete bool
}

// Source is a folder or a single file. It is not safe for concurrent use.
type Source struct {
	options Options
	// seen holds the state of every file that the last read looked at.
	seen *folder.Snapshot
	// site is the folder's generator at the last read that could open the folder, or nil.
	site      *generator.Site
	debouncer runner.Debouncer
}

// New returns a source that has read nothing yet.
func New(options Options) *Source {
	s := &Source{options: options, seen: &folder.Snapshot{}}
	s.debouncer.Look = (&changeDetector{options: options, seed: maphash.MakeSeed()}).look
	return s
}

// Read returns the source's pages. It waits until the files have stopped
// changing, so that a folder which is being refilled is never served half full.
func (s *Source) Read(ctx context.Context) (harvest docs.Harvest, err error) {
	err = s.debouncer.Read(ctx, func(check func() error) (err error) {
		harvest.Pages, harvest.Problems, err = s.read(ctx)
		if moved := check(); moved != nil {
			return moved
		}
		return err
	})
	if errors.Is(err, runner.ErrStillChanging) {
		return docs.Harvest{}, fmt.Errorf("docs source %s: %w", s.options.Path, err)
	}
	return harvest, err
}

func (s *Source) read(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	s.seen = &folder.Snapshot{}
	info, err := s.seen.Stat(s.options.Path)
	if err != nil {
		return nil, nil, fmt.Errorf("docs source %s: %w", s.options.Path, errors.Unwrap(err))
	}
	r := reading{options: s.options}
	defer r.close()
	if info.IsDir() {
		err = s.openFolder(&r)
	} else {
		err = r.openFile(s.seen)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("docs source: %w", err)
	}
	pages, err := r.pages(ctx)
	for i := range pages {
		pages[i].Path = strings.TrimPrefix(pages[i].URL, r.site.URL)
	}
	return pages, r.problems, err
}

func (s *Source) openFolder(r *reading) error {
	site, err := s.detect()
	if err != nil {
		return err
	}
	if err := r.openFolder(site, s.seen); err != nil {
		return err
	}
	r.problems = append(r.problems, site.FindNested(r.names, r.site.Files, s.site)...)
	s.site = site
	return nil
}

// detect finds the folder's generator, and fails where there is no telling which pages it hides.
func (s *Source) detect() (*generator.Site, error) {
	site, err := generator.Detect(s.options.Path, s.options.Style, s.seen)
	switch {
	case s.options.ExcludeIsComplete:
		site.ForgetExclusions()
	case err != nil:
		return nil, fmt.Errorf("%w. It may hide pages, so none is read: mend it, or list those pages under the source's `exclude` and set `exclude_is_complete: true`", err)
	case site.Config == "" && s.site != nil && s.site.Config != "":
		return nil, fmt.Errorf("%s is gone or empty, and may have hidden pages: put it back, or restart Dowser to do without it", s.site.Config)
	}
	return site, nil
}

// reading is one pass over a local source.
type reading struct {
	options  Options
	site     markdown.Site
	names    []string
	isFile   bool
	problems []docs.Problem
	// documents holds the files of Markdown, once they are all read.
	documents []*markdown.Document
	budget    *budget.Source
	// shown holds the operations that some page shows.
	shown map[string]bool
}

func (r *reading) close() {
	for _, files := range []*folder.Folder{r.site.Files, r.site.Project} {
		if files != nil {
			files.Close()
		}
	}
}

func (r *reading) openFolder(site *generator.Site, seen *folder.Snapshot) (err error) {
	dir := r.options.Path
	r.site.Generator, r.site.URL = site, siteURL(r.options.URL, dir)
	if site.Route != "" && !strings.HasSuffix(r.site.URL, "/"+site.Route+"/") {
		r.site.URL = r.site.Address(site.Route + "/")
	}
	if r.site.Files, err = folder.Open(filepath.Join(dir, site.Content), seen); err != nil {
		return err
	}
	if site.Project != "" {
		if r.site.Project, err = folder.Open(site.Project, seen); err != nil {
			return err
		}
	}
	r.names, r.problems, err = r.site.Files.List(".", func(name string) bool {
		return generator.Matches(r.options.Exclude, path.Join(site.Content, name))
	})
	site.Survey(r.names, r.site.Files, r.site.Project)
	return err
}

// openFile follows a link, since the user named it. What the file refers to
// must then lie beside the link's target.
func (r *reading) openFile(seen *folder.Snapshot) error {
	file, err := filepath.EvalSymlinks(r.options.Path)
	if err != nil {
		return err
	}
	r.isFile, r.names = true, []string{filepath.Base(file)}
	r.site.Generator = &generator.Site{Style: r.options.Style, Snapshot: seen}
	r.site.URL = siteURL(r.options.URL, filepath.Dir(r.options.Path))
	r.site.Files, err = folder.Open(filepath.Dir(file), seen)
	return err
}

// siteURL returns the URL of a folder's pages, with a last slash and without
// the part that only operations use.
func siteURL(configured, dir string) string {
	if configured == "" {
		absolute := "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
		configured = (&url.URL{Scheme: "file", Path: absolute}).String()
	}
	if before, _, ok := strings.Cut(configured, "{"); ok {
		before, _, _ = strings.Cut(before, "#")
		configured = before[:strings.LastIndexByte(before, '/')+1]
	}
	return strings.TrimSuffix(configured, "/") + "/"
}
