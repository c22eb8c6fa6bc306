package markdown

import (
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
)

// Publish returns the pages among a site's documents, with their links resolved.
// A file without a title that another one shows whole is a partial, not a page.
func (s *Site) Publish(documents []*Document, source *budget.Source) (pages []docs.Page, problems []docs.Problem) {
	included := map[string]bool{}
	for _, document := range documents {
		for _, name := range document.includes {
			included[name] = true
		}
	}
	targets := targets{byFile: map[string]string{}, byURL: map[string]string{}}
	var published []*Document
	for _, document := range documents {
		if document.Visibility.IsPublic() && (document.Titled || !included[document.Name]) {
			published = append(published, document)
			targets.add(s, document)
		}
	}
	pages = make([]docs.Page, 0, len(published))
	for _, document := range published {
		err := source.One(func(cost *budget.Page) error {
			targets.resolveAll(document, cost)
			return nil
		})
		if err != nil {
			problems = append(problems, docs.Problem{Where: s.Files.Path(document.Name), Reason: "skipped: " + err.Error()})
			continue
		}
		pages = append(pages, document.Page)
	}
	return pages, problems
}
