package wire

import (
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
