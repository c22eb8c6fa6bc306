package source

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/generator"
	"github.com/dowser-search/dowser/internal/docs/format/markdown"
)

// local is a folder or a single file.
type local struct {
	config config.DocsSource
	seen   *folder.Snapshot
	// siteConfig is the generator's config file at the last read that had one.
	siteConfig string
}

func (l *local) Changed() bool { return l.seen.Changed() }

func (l *local) Read(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	l.seen = &folder.Snapshot{}
	info, err := l.seen.Stat(l.config.Path)
	if err != nil {
		return nil, nil, fmt.Errorf("docs source %s: %w", l.config.Path, errors.Unwrap(err))
	}
	r := reading{config: l.config}
	defer r.close()
	if info.IsDir() {
		var site *generator.Site
		if site, err = l.detect(); err == nil {
			err = r.openFolder(site, l.seen)
		}
	} else {
		err = r.openFile(l.seen)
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

// detect finds the folder's generator, and fails where there is no telling which pages it hides.
func (l *local) detect() (*generator.Site, error) {
	site, err := generator.Detect(l.config.Path, generator.Style(l.config.Style), l.seen)
	switch {
	case l.config.ExcludeIsComplete:
		site.ForgetExclusions()
	case err != nil:
		return nil, fmt.Errorf("%w. It may hide pages, so none is read: mend it, or list those pages under the source's `exclude` and set `exclude_is_complete: true`", err)
	case site.Config == "" && l.siteConfig != "":
		return nil, fmt.Errorf("%s is gone or empty, and may have hidden pages: put it back, or restart Dowser to do without it", l.siteConfig)
	}
	l.siteConfig = site.Config
	return site, nil
}

// reading is one pass over a local source.
type reading struct {
	config   config.DocsSource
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
	dir := r.config.Path
	r.site.Generator, r.site.URL = site, siteURL(r.config.URL, dir)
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
		return generator.Matches(r.config.Exclude, path.Join(site.Content, name))
	})
	site.Survey(r.names, r.site.Files, r.site.Project)
	return err
}

// openFile follows a link, since the user named it. What the file refers to
// must then lie beside the link's target.
func (r *reading) openFile(seen *folder.Snapshot) error {
	file, err := filepath.EvalSymlinks(r.config.Path)
	if err != nil {
		return err
	}
	r.isFile, r.names = true, []string{filepath.Base(file)}
	r.site.Generator = &generator.Site{Style: generator.Style(r.config.Style), Snapshot: seen}
	r.site.URL = siteURL(r.config.URL, filepath.Dir(r.config.Path))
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
