package sqldb

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzParseArray(f *testing.F) {
	for _, seed := range []string{`{a,NULL,"b c"}`, `[0:1]={{1},{2}}`, `{"\`, `a"\}`, "NULL", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseArray(text, asText) // it must end, whatever a server sends
		if !utf8.ValidString(text) {
			return
		}
		list := parseArray(string(appendArg(nil, []any{text, nil, text})), asText).Any()
		if got, want := fmt.Sprint(list), "["+strings.Join([]string{text, "<nil>", text}, " ")+"]"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
