package generator

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Page is a Markdown file, and what its front matter says of its address.
type Page struct {
	Name         string
	ID           string
	Slug         string
	URL          string
	Title        string
	Date         time.Time
	KeepsNumbers bool
}

// Path returns where a page is published, unescaped and relative to the site's URL.
func (s *Site) Path(page Page) string {
	var route string
	switch s.Style {
	case Docusaurus:
		route = s.end(docusaurusRoute(page), endUsual)
	case MkDocs:
		route = s.mkDocsRoute(page.Name)
	case VitePress:
		route = s.end(folderFor(stem(s.rewrite(page.Name)), "index"), endHTML)
	case Mintlify:
		route = strings.TrimSuffix(folderFor(stem(page.Name), "index"), "/")
	case Hugo:
		route = s.hugoRoute(page)
	default:
		route = folderFor(stem(page.Name), "index", "_index")
	}
	return strings.TrimPrefix(route, "/")
}

// folderFor returns the folder of a route that ends in one of the index names.
func folderFor(route string, indexes ...string) string {
	if dir, last := path.Split(route); slices.Contains(indexes, last) {
		return dir
	}
	return route
}

func (s *Site) end(route string, usual ending) string {
	isFolder := route == "" || strings.HasSuffix(route, "/")
	switch end := cmp.Or(s.ending, usual); {
	case end == endBare && s.Style == Docusaurus:
		return strings.TrimSuffix(route, "/")
	case end == endSlash && !isFolder:
		return route + "/"
	case end == endHTML && !isFolder:
		return route + ".html"
	default:
		return route
	}
}

func (s *Site) mkDocsRoute(name string) string {
	route := folderFor(stem(name), "index", "README")
	if s.ending == endHTML && route != stem(name) {
		return route + "index.html"
	}
	return s.end(route, endSlash)
}

var (
	numberPrefix  = regexp.MustCompile(`^\d+\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion = regexp.MustCompile(`^\d+[-_.]\d+`)
)

func docusaurusRoute(page Page) string {
	if strings.HasPrefix(page.Slug, "/") {
		return cleanRoute(page.Slug)
	}
	segments := strings.Split(stem(page.Name), "/")
	last := len(segments) - 1
	isIndex := strings.EqualFold(segments[last], "index") || strings.EqualFold(segments[last], "readme") ||
		last > 0 && strings.EqualFold(segments[last], segments[last-1])
	for i, segment := range segments {
		if !page.KeepsNumbers && !dateOrVersion.MatchString(segment) {
			segments[i] = numberPrefix.ReplaceAllString(segment, "$1")
		}
	}
	if isIndex {
		segments[last] = page.Slug
	} else {
		segments[last] = cmp.Or(page.Slug, page.ID, segments[last])
	}
	return cleanRoute(strings.Join(segments, "/"))
}

// cleanRoute resolves dot segments, which cannot lead above the site.
func cleanRoute(route string) string {
	clean := path.Clean("/" + route)
	if clean != "/" && strings.HasSuffix(route, "/") {
		clean += "/"
	}
	return clean
}

// rewrite is one of VitePress's rules, such as "packages/:pkg/src/:slug*" to ":pkg/:slug*".
type rewrite struct {
	from *regexp.Regexp
	to   string
}

func (s *Site) rewrite(name string) string {
	for _, rule := range s.rewrites {
		if rule.from.MatchString(name) {
			return rule.from.ReplaceAllString(name, rule.to)
		}
	}
	return name
}

func (s *Site) hugoRoute(page Page) string {
	if page.URL != "" {
		if path.Ext(page.URL) == "" {
			return cleanRoute(page.URL + "/")
		}
		return cleanRoute(page.URL)
	}
	route := stem(page.Name)
	if section := folderFor(route, "_index"); section != route || route == "index" {
		return urlize(folderFor(section, "index"))
	}
	dir, file := path.Split(strings.TrimSuffix(route, "/index"))
	section, _, _ := strings.Cut(dir, "/")
	config := s.hugo.config
	pattern := cmp.Or(config.Text("permalinks.page."+strings.ToLower(section)), config.Text("permalinks."+strings.ToLower(section)))
	if pattern == "" {
		return s.end(cleanRoute(urlize(dir+cmp.Or(page.Slug, file))), endSlash)
	}
	route = strings.NewReplacer(
		":year", page.Date.Format("2006"), ":month", page.Date.Format("01"), ":day", page.Date.Format("02"),
		":sections[1:]", strings.TrimPrefix(dir, section), ":sections", dir, ":section", section,
		":slugorfilename", cmp.Or(page.Slug, file), ":slugorcontentbasename", cmp.Or(page.Slug, file),
		":filename", file, ":contentbasename", file, ":slug", cmp.Or(page.Slug, page.Title), ":title", page.Title,
	).Replace(pattern)
	return s.end(cleanRoute(urlize(route)), endSlash)
}

func urlize(route string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || strings.ContainsRune("./_#+~-@", r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Join(strings.Fields(route), "-"))
}
