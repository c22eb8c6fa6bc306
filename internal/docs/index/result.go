package index

import (
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/docs"
)

// These lengths are judgements of what reads well in a list of results.
const (
	excerptRunes = 400
	// A snippet shows up to so many bytes before its match and from it on, within one line.
	snippetBefore, snippetAfter = 80, 160
	// longestCut is how many bytes may be given up so as not to cut a word.
	longestCut = 30
)

// A preview is the part of a section's result that does not depend on the query.
type preview struct{ url, excerpt string }

func (s *searcher) result(section uint32) docs.Result {
	found, preview := s.index.catalog.sections[section], &s.index.previews[section]
	// A result's Title is the heading, and its Section is the title of the page.
	r := docs.Result{Title: found.Heading, Section: s.index.catalog.page(section).Title, Excerpt: preview.excerpt, URL: preview.url}
	if len(found.Text) > len(r.Excerpt) {
		if at := s.snippetOffset(section, len(r.Excerpt)); at > 0 && at < len(found.Text) {
			r.Snippet = snippet(found.Text, at)
		}
	}
	return r
}

// snippetOffset returns where in a section's text its snippet should be, or 0 for no snippet. That
// is the first occurrence of the rarest matching word of the query that the reader cannot already
// see, in the heading or in the first shown bytes of the text.
func (s *searcher) snippetOffset(section uint32, shown int) (at int) {
	fewest := len(s.index.catalog.sections) + 1
	for _, c := range s.query.clauses {
		if c[0].len() >= fewest {
			continue
		}
		i, found := s.index.postings.seek(c[0].postingList, section)
		if found && int(s.index.postings.offsets[i]) >= shown && s.query.satisfies(c, section) {
			at, fewest = int(s.index.postings.offsets[i]), c[0].len()
		}
	}
	return at
}

func excerpt(text string) string {
	if len(text) <= excerptRunes {
		return text
	}
	runes := 0
	for i := range text {
		runes++
		if runes > excerptRunes {
			return text[:wordBreakBefore(text, i)]
		}
	}
	return text
}

// snippet returns the text around an offset, cut at line breaks or between words.
func snippet(text string, at int) string {
	start, end := max(0, at-snippetBefore), min(len(text), at+snippetAfter)
	if line := strings.LastIndexByte(text[start:at], '\n'); line >= 0 {
		start += line + 1
	} else if space := strings.IndexByte(text[start:min(at, start+longestCut)], ' '); space >= 0 && start > 0 {
		start += space + 1
	}
	for start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	// A short line, such as a term above its definition, says little without the next.
	if line := strings.LastIndexByte(text[at:end], '\n'); line >= 0 && at+line-start > snippetBefore {
		end = at + line
	} else if end < len(text) {
		end = max(at, wordBreakBefore(text, end))
	}
	return text[start:end]
}

// wordBreakBefore returns the last place up to end at which text can be cut.
func wordBreakBefore(text string, end int) int {
	from := max(0, end-longestCut)
	if space := strings.LastIndexAny(text[from:end+1], " \n"); space >= 0 {
		return from + space
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
