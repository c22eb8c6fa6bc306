package local

import (
	"context"
	"fmt"
	"runtime"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/format/markdown"
	"github.com/dowser-search/dowser/internal/runner"
)

// parseAll reads files within the source's budget. One that is refused, or ends in a panic, gives only a problem.
func (r *reading) parseAll(ctx context.Context, names []string) []parsed {
	files, errs := budget.Each(r.budget, len(names), runtime.GOMAXPROCS(0), func(i int, cost *budget.Page) (parsed, error) {
		if err := ctx.Err(); err != nil {
			return parsed{}, err
		}
		defer runner.AttemptOf(ctx).Advance(1)
		return r.parse(names[i], cost), nil
	})
	for i, err := range errs {
		if err != nil {
			files[i].problems = []docs.Problem{{Where: r.site.Files.Path(names[i]), Reason: "skipped: " + err.Error()}}
		}
	}
	return files
}

// show adds an operation to a page. The first copy was charged to its OpenAPI file,
// and each further copy is charged to the source.
func (r *reading) show(document *markdown.Document, file string, operation docs.Section) {
	var err error
	key := file + "#" + operation.Heading
	if r.shown[key] {
		err = r.budget.One(func(cost *budget.Page) error {
			cost.Index(&docs.Page{Sections: []docs.Section{operation}})
			return nil
		})
	}
	if err != nil {
		reason := fmt.Sprintf("read without %q: %v", document.Operation, err)
		r.problems = append(r.problems, docs.Problem{Where: r.site.Files.Path(document.Name), Reason: reason})
		return
	}
	r.shown[key] = true
	document.Show(operation)
}
