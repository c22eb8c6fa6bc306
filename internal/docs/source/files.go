package source

import (
	"context"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/markdown"
)

func (r *reading) pages(ctx context.Context) ([]docs.Page, []docs.Problem, error) {
	parsed := make([]*markdown.Document, len(r.names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range r.names {
		group.Go(func() error {
			if strings.HasPrefix(path.Ext(name), ".md") && r.site.Generator.Publishes(name, func(string) bool { return false }) {
				data, _ := r.site.Files.Read(name)
				text, _ := folder.Text(data)
				parsed[i] = r.site.Parse(name, text)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	var documents []*markdown.Document
	for _, d := range parsed {
		if d != nil {
			documents = append(documents, d)
			r.problems = append(r.problems, d.Problems...)
		}
	}
	return r.site.Publish(documents), r.problems, err
}
