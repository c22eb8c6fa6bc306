package tabular_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/tabular"
)

func TestRows(t *testing.T) {
	for _, c := range []struct{ document, pointer, want string }{
		{` [{"id":1}, {"id":2}]`, "", "2 <nil>"},
		{`{"a/b": [0, {"~": [{}]}]}`, "/a~1b/1/~0", "1 <nil>"},
		{`{"data": null}`, "/data", "0 <nil>"},
		{`{"error": "down"}`, "/data", `0 the reply has no list at "/data"`},
		{`[1]`, "", "0 row 1: a row must be a JSON object"},
		{`[{"id":1}`, "", "0 the reply is not valid JSON"},
		{"[{\"id\":\"\xff\"}]", "", "0 the reply is not valid JSON"},
	} {
		rows, err := tabular.Rows([]byte(c.document), c.pointer)
		if got := fmt.Sprint(len(rows), " ", err); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s at %q: got %s, want %s", c.document, c.pointer, got, c.want)
		}
	}
}

// FuzzValue checks that a value means what the standard decoder takes it to mean.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{`{"a": [1.0, -2e400, null, true], "": "\u00e9\n\\"}`, ` "\ud83d\ude00"`, `[[], {}]`, `0`} {
		f.Add(seed)
	}
	decode := func(text []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&value)
		return value
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) || strings.ToValidUTF8(text, "") != text {
			return
		}
		value, want := tabular.FromJSON(text), decode([]byte(text))
		if encoded, _ := json.Marshal(want); bytes.ContainsRune(encoded, '\uFFFD') {
			return // decoders differ on half a surrogate pair
		}
		if !cmp.Equal(value.Any(), want) || !cmp.Equal(decode(value.AppendJSON(nil)), want) {
			t.Errorf("%s is read as %#v, and written as %s", text, value.Any(), value.AppendJSON(nil))
		}
	})
}
