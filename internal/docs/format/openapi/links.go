package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dowser-search/dowser/internal/docs"
)

// Links says where a description is published.
type Links struct {
	// Page is the URL of the page that holds whatever has no page of its own.
	Page string
	// Operation is a template for an operation's URL. Where it is empty, or
	// gives two operations the same URL, they get anchors.
	Operation string
	// Shows reports whether an operation, such as "GET /users", or a named schema is published. Nil stands for all.
	Shows func(key string) bool
}

// newEntry reserves a place, numbering the anchor if it is taken.
func (r *reader) newEntry(page, anchor string) *entry {
	const entryBytes = 400
	r.cost.Keep(entryBytes + len(page) + len(anchor))
	anchor = strings.Join(strings.Fields(anchor), "-")
	for wanted := anchor; r.taken[page+"#"+anchor] > 0; {
		r.taken[page+"#"+wanted]++
		anchor = wanted + "-" + strconv.Itoa(r.taken[page+"#"+wanted])
	}
	r.taken[page+"#"+anchor] = 1
	return &entry{page: page, section: docs.Section{Anchor: anchor}}
}

func (e *entry) url() string { return e.page + (&url.URL{Fragment: e.section.Anchor}).String() }

func (r *reader) operationEntry(op operation) *entry {
	id := cmp.Or(op.text("operationId"), slug(op.key()))
	template := r.links.Operation
	if template == "" {
		return r.newEntry(r.links.Page, id)
	}
	tag := append(op.get("tags").texts(), "default")[0]
	address := strings.NewReplacer(
		"{operation_id}", url.PathEscape(id),
		"{operation_slug}", url.PathEscape(slug(splitWords(id))),
		"{summary_slug}", url.PathEscape(slug(cmp.Or(op.text("summary"), op.key()))),
		"{tag}", url.PathEscape(tag),
		"{tag_slug}", url.PathEscape(slug(tag)),
	).Replace(template)
	page, anchor, _ := strings.Cut(address, "#")
	anchor, _ = url.PathUnescape(anchor)
	isOwn := strings.Contains(template, "{operation_") || strings.Contains(template, "{summary_")
	if !isOwn || r.taken[page+"#"+anchor] > 0 {
		anchor = strings.TrimPrefix(anchor+"/"+id, "/")
	}
	return r.newEntry(page, anchor)
}

var wordStart = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// splitWords makes "list API Keys" of "listAPIKeys".
func splitWords(id string) string { return wordStart.ReplaceAllString(id, "$1$3 $2$4") }

func slug(text string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(text, "'", ""), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M)
	})
	return strings.ToLower(strings.Join(words, "-"))
}

func absoluteLinks(page string, links []docs.Link) []docs.Link {
	base, err := url.Parse(page)
	if err != nil {
		return nil
	}
	resolved := links[:0]
	for _, link := range links {
		if target, err := base.Parse(link.URL); err == nil {
			resolved = append(resolved, docs.Link{Text: link.Text, URL: target.String()})
		}
	}
	return resolved
}
