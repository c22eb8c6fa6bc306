package records

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexLongAgreesWithTheLibrary(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aab`\x00é"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(letters, rapid.IntRange(0, 150).Draw(t, "length"), 150, -1).Draw(t, "text")
		for _, needle := range rapid.SliceOfN(rapid.StringOfN(letters, 1, 8, -1), 20, 20).Draw(t, "needles") {
			if got, want := indexLong(text, needle), strings.Index(text, needle); got != want {
				t.Fatalf("%+q is at %d in %+q, not at %d", needle, want, text, got)
			}
		}
	})
}
