package index

import (
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/docs"
)

const (
	excerptRunes = 400
	// A snippet shows up to so many bytes before its match and from it on, within one line.
	snippetBefore, snippetAfter = 80, 160
	// longestCut is how many bytes may be given up so as not to cut a word.
	longestCut = 30
)

// A card is what a result shows of a section whatever the query.
type card struct{ url, excerpt string }

func (s *searcher) result(section uint32) docs.Result {
	own, card := s.sections[section], &s.cards[section]
	r := docs.Result{Title: own.Heading, Section: s.page(section).Title, Excerpt: card.excerpt, URL: card.url}
	if len(own.Text) > len(r.Excerpt) {
		if at := s.matchPast(section, len(r.Excerpt)); at > 0 && at < len(own.Text) {
			r.Snippet = snippet(own.Text, at)
		}
	}
	return r
}

// matchPast returns where the text first has the rarest of the query's words
// that neither the heading nor its first shown bytes have; or 0.
func (s *searcher) matchPast(section uint32, shown int) (at int) {
	fewest := len(s.sections) + 1
	for _, c := range s.clauses {
		if c[0].len() >= fewest {
			continue
		}
		i, found := s.seek(c[0].list, section)
		if found && int(s.offsets[i]) >= shown && s.meets(c, section) {
			at, fewest = int(s.offsets[i]), c[0].len()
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
		if runes++; runes > excerptRunes {
			return text[:wordBreakBefore(text, i)]
		}
	}
	return text
}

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
