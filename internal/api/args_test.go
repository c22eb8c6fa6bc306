package api

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzQueryArgs checks our reading of a URL's query against the standard library's, wherever that has one.
func FuzzQueryArgs(f *testing.F) {
	for _, raw := range []string{"", "q", "q=a+b%2B", "x=1&q=%E6%9E%97&q=second", "qq=1&&q==", "q=100%", "q=a;b", "q=%ff", "%71=a"} {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		got, _ := QueryArgs(raw).text("q")
		if !utf8.ValidString(got) {
			t.Errorf("%q gives %q", raw, got)
		}
		if values, err := url.ParseQuery(raw); err == nil && got != strings.ToValidUTF8(values.Get("q"), "\uFFFD") {
			t.Errorf("%q gives %q, not %q", raw, got, values.Get("q"))
		}
	})
}

func TestQueryArgsKeepsWhatWasNotEscaped(t *testing.T) {
	for raw, want := range map[string]string{"q=save+100%": "save 100%", "q=a;b": "a;b"} {
		if got, _ := QueryArgs(raw).text("q"); got != want {
			t.Errorf("%q gives %q, not %q", raw, got, want)
		}
	}
}
