package wire

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzAppendString(f *testing.F) {
	for _, s := range []string{"", "plain", `"quoted" \ <b>`, "line\nbreak\x00", "林小雨", "\uFFFD bad \xff\xfe\"", "cut \xe6\x9e", "eight by eight\n!#[]\"  ~\x7f\\ é and so on"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		encoded := appendString(nil, s)
		var got string
		if err := json.Unmarshal(encoded, &got); err != nil || !utf8.Valid(encoded) || got != string([]rune(s)) {
			t.Fatalf("%q became %s, which reads as %q (%v)", s, encoded, got, err)
		}
	})
}

func FuzzAppendIndented(f *testing.F) {
	f.Add(`{"results":[{"metadata":{},"tags":[[],[1.5e3,null]],"title":"\\ \"{[,:\\"}],"searched":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var compact, want bytes.Buffer
		if json.Compact(&compact, []byte(text)) != nil || json.Indent(&want, compact.Bytes(), "", "  ") != nil {
			return
		}
		if got := AppendIndented(nil, compact.Bytes()); !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("got %s, want %s", got, &want)
		}
	})
}
