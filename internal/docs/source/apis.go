package source

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/markdown"
	"github.com/dowser-search/dowser/internal/docs/openapi"
)

// apiLinks says where the OpenAPI description in a file is published.
func (r *reading) apiLinks(name string) openapi.Links {
	configured := r.config.URL
	if strings.Contains(configured, "{") {
		page := r.site.URL
		if before, _, ok := strings.Cut(configured, "#"); ok && !strings.Contains(before, "{") {
			page = before
		}
		return openapi.Links{Page: page, Operation: configured}
	}
	if dir, ok := r.site.Generator.APIFolders[name]; ok {
		page := r.site.Address(dir)
		return openapi.Links{Page: page, Operation: page + "/{tag_slug}/{summary_slug}"}
	}
	if r.isFile && configured != "" {
		page, _, _ := strings.Cut(configured, "#")
		return openapi.Links{Page: page}
	}
	return openapi.Links{Page: r.site.Address(name)}
}

// showOperation gives a Mintlify page the operation or schema that its front
// matter names, as "GET /users" or "openapi.json GET /users".
func (r *reading) showOperation(document *markdown.Document, apis []parsed) {
	words := strings.Fields(document.Operation)
	if len(words) == 0 {
		return
	}
	var file string
	if len(words) > 2 || len(words) == 2 && formatOf(words[0]) == formatData {
		file, words = path.Clean("/"+words[0]), words[1:]
	}
	for _, candidate := range apis {
		name := "/" + candidate.name
		if !strings.HasSuffix(name, file) && !strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), file) {
			continue
		}
		if section, summary, ok := candidate.api.Take(strings.Join(words, " ")); ok {
			if !document.Titled {
				document.SetTitle(cmp.Or(summary, section.Heading))
			}
			r.show(document, candidate.name, section)
			return
		}
	}
	r.problems = append(r.problems, docs.Problem{
		Where:  r.site.Files.Path(document.Name),
		Reason: fmt.Sprintf("read without %q: no OpenAPI file in the folder has it", document.Operation),
	})
}
