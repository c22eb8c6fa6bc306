package generator

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Anchors gives the headings of one page their ids, in order.
type Anchors struct {
	site *Site
	// taken counts, for each id in use, the repeats that were numbered after it.
	taken map[string]int
}

// Anchors starts a page.
func (s *Site) Anchors() *Anchors { return &Anchors{site: s, taken: map[string]int{}} }

// Reserve notes an id that the author chose, where the generator numbers around those.
func (a *Anchors) Reserve(id string) {
	if _, taken := a.taken[id]; !taken && a.site.Style != Docusaurus {
		a.taken[id] = 0
	}
}

// Next returns the id of a heading, numbered if an earlier one has it.
func (a *Anchors) Next(heading string) string {
	slug := a.site.Slug(heading)
	separator, offset := "-", 0
	switch a.site.Style {
	case MkDocs:
		separator = "_"
		a.Reserve("")
	case Mintlify:
		offset = 1
	}
	for id := slug; ; {
		if _, taken := a.taken[id]; !taken {
			a.taken[id] = 0
			return id
		}
		a.taken[slug]++
		id = slug + separator + strconv.Itoa(a.taken[slug]+offset)
	}
}

// Slug returns the id of a heading that is the first of its name.
func (s *Site) Slug(heading string) string {
	switch s.Style {
	case MkDocs:
		return mkDocsSlug(heading, s.unicodeAnchors)
	case VitePress:
		return vitePressSlug(heading)
	case Mintlify:
		return mintlifySlug(heading)
	case Hugo:
		return cmp.Or(gitHubSlug(strings.TrimSpace(heading), unicode.L, unicode.Nd), "heading")
	default:
		return gitHubSlug(heading, unicode.L, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc)
	}
}

func gitHubSlug(heading string, keep ...*unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.In(r, keep...):
			return r
		default:
			return -1
		}
	}, strings.ToLower(heading))
}

func mkDocsSlug(heading string, keepUnicode bool) string {
	if keepUnicode {
		return gitHubSlug(strings.TrimSpace(norm.NFC.String(heading)), unicode.L, unicode.N)
	}
	kept := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.In(r, unicode.L, unicode.N, unicode.Space) && r != '_' && r != '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(heading))
	return squeezeHyphens(strings.Join(strings.Fields(kept), "-"))
}

func vitePressSlug(heading string) string {
	slug := strings.Map(func(r rune) rune {
		switch {
		case r < ' ' || r >= 0x300 && r <= 0x36f:
			return -1
		case unicode.IsSpace(r) || strings.ContainsRune("~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/", r):
			return '-'
		default:
			return unicode.ToLower(r)
		}
	}, norm.NFKD.String(heading))
	slug = strings.Trim(squeezeHyphens(slug), "-")
	if slug != "" && slug[0] >= '0' && slug[0] <= '9' {
		return "_" + slug
	}
	return slug
}

func mintlifySlug(heading string) string {
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == '\'':
			return '’'
		case unicode.IsSpace(r) || r == '.':
			return '-'
		case strings.ContainsRune("?,;:!()[]{}\"`*#", r):
			return -1
		default:
			return unicode.ToLower(r)
		}
	}, heading)
	return strings.Trim(squeezeHyphens(slug), "-")
}

func squeezeHyphens(s string) string {
	for strings.Contains(s, "--") {
		s = strings.ReplaceAll(s, "--", "-")
	}
	return s
}
