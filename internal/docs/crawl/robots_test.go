package crawl

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestRobots(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ text, allowed, refused string }{
		{"Disallow: /a\n<p>Oops</p>\n" + all + "Crawl-delay: soon\nnonsense\nDISALLOW : /b # why\nDisallow:", "/ /a", "/b /b/c"},
		{all + "Disallow: /\n\nUser-agent: Dowser/1.0\nDisallow:", "/a", ""},
		{"User-agent: dow\nDisallow: /", "/a", ""},
		{"User-agent: dowser\n\nUser-agent: other\nDisallow: /a\n" + all + "Disallow: /b\nUser-agent: DOWSER\nDisallow: /c", "/b", "/a /c"},
		{all + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b/c", "/a /b", "/b/c"},
		{all + "Disallow: /old/*.html$\nDisallow: /*?print", "/docs/old/a.html /old/a.html5", "/old/a.html /a?print=1"},
		{all + "Disallow: /café\nDisallow: /%7Ea", "/cafe", "/caf%C3%A9 /~a /%7ea"},
	} {
		robots := parseRobots(c.text)
		for paths, want := range map[string]bool{c.allowed: true, c.refused: false} {
			for path := range strings.FieldsSeq(paths) {
				if u, _ := url.Parse(path); robots.allows(u) != want {
					t.Errorf("%q: allows(%s) is not %t", c.text, path, want)
				}
			}
		}
	}
	same(t, parseRobots(all+"Crawl-delay: 0.5\nCrawl-delay: -3\nUser-agent: other\nCrawl-delay: 9").delay, 500*time.Millisecond)
}

// FuzzRobots checks each rule against the regular expression that it stands for.
func FuzzRobots(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b*b$\nAllow: /*a\nAllow: /ab$", "/abb")
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, r := range parseRobots(text).rules {
			pattern, isWhole := strings.CutSuffix(r.pattern, "$")
			pattern = "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
			if isWhole {
				pattern += "$"
			}
			if plain, err := regexp.Compile(pattern); err == nil && utf8.ValidString(path) {
				same(t, r.matches(path), plain.MatchString(path))
			}
		}
	})
}
