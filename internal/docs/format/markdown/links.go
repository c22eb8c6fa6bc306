package markdown

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
)

// resolveAll resolves a page's links. When the page was read, each link was charged
// as if it would grow by the page's own URL, so a link that grows by more is charged here.
func (t targets) resolveAll(document *Document, cost *budget.Page) {
	from, err := url.Parse(document.Page.URL)
	if err != nil {
		return
	}
	const slack = 100 // bytes that go uncharged; a judgement
	copies, paid := linkCopies(&document.Page), len(document.Page.URL)+slack
	resolveLinks(&document.Page, func(link *url.URL) string {
		target := t.resolve(document.Name, from, link)
		if growth := len(target) - len(link.String()); growth > paid {
			cost.Keep(copies * (growth - paid))
			paid = growth
		}
		return target
	})
}

// targets finds a page's URL by any of the names that authors give it.
type targets struct {
	byFile map[string]string
	byURL  map[string]string
}

// add makes a page the target of links to its file and to its URL.
func (t targets) add(site *Site, document *Document) {
	name, address := document.Name, document.Page.URL
	t.byFile[docs.PageKey(name)], t.byURL[docs.PageKey(address)] = address, address
	// A README is also what a link to its folder opens, unless the folder has an index page.
	if dir, last := path.Split(docs.PageKey(name)); strings.EqualFold(last, "readme") {
		fileKey, folderKey := docs.PageKey(dir), docs.PageKey(site.Address(dir))
		t.byFile[fileKey], t.byURL[folderKey] = cmp.Or(t.byFile[fileKey], address), cmp.Or(t.byURL[folderKey], address)
		t.byURL[docs.PageKey(site.Address(name))] = address
	}
}

// resolve tries a link as the name of a file, then as a URL.
func (t targets) resolve(file string, from, link *url.URL) string {
	resolved := from.ResolveReference(link)
	var target string
	if link.Host == "" && link.Scheme == "" && link.Path != "" {
		if !strings.HasPrefix(link.Path, "/") {
			target = t.byFile[docs.PageKey(path.Join("/", path.Dir(file), link.Path))]
		}
		if target == "" && t.byURL[urlKey(*resolved)] == "" {
			target = t.byFile[docs.PageKey(link.Path)]
		}
	}
	if target == "" {
		target = t.byURL[urlKey(*resolved)]
	}
	if target == "" {
		return resolved.String()
	}
	return target + (&url.URL{Fragment: link.Fragment}).String()
}

func urlKey(u url.URL) string {
	u.Fragment, u.RawQuery = "", ""
	return docs.PageKey(u.String())
}

// resolveLinks rewrites a page's links, in its Markdown too, so that a reader can follow them.
func resolveLinks(page *docs.Page, resolve func(link *url.URL) string) {
	for i := range page.Sections {
		section := &page.Sections[i]
		resolved := map[string]string{}
		links := section.Links[:0]
		for _, link := range section.Links {
			if written, err := url.Parse(link.URL); err == nil {
				resolved[link.URL] = resolve(written)
				links = append(links, docs.Link{Text: link.Text, URL: resolved[link.URL]})
			}
		}
		section.Links = links
		if len(links) > 0 {
			section.Markdown = replaceDestinations(section.Markdown, resolved)
		}
	}
}

func replaceDestinations(markdown string, resolved map[string]string) string {
	parts := strings.Split(markdown, "](")
	for i, part := range parts[1:] {
		end := strings.IndexAny(part, ") ")
		if target, ok := resolved[part[:max(end, 0)]]; ok && end > 0 {
			parts[i+1] = target + part[end:]
		}
	}
	return strings.Join(parts, "](")
}
