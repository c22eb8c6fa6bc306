package datatree_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/docs/format/datatree"
)

func TestYAMLKeepsScalarsAndMerges(t *testing.T) {
	root, problem := datatree.ParseYAML("a: &a {x: 1.10, y: no, z: ~}\nb:\n  <<: *a\n  y: own\n")
	b := root.Get("b")
	if got := b.Get("x").Text() + " " + b.Get("y").Text() + b.Get("z").Text(); problem != nil || got != "1.10 own" || b.Get("y").Line() != 4 {
		t.Errorf("got %q on line %d, problem %v", got, b.Get("y").Line(), problem)
	}
}

// FuzzJSON checks the walk against encoding/json's own.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1e+3, -0.5, true, null, "\"\\\ud83d\ude00"], "b": {}}`, `[[], [false]]`, `7`, `{"a":`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		root, problem := datatree.ParseJSON(text)
		if (problem == nil) != json.Valid([]byte(text)) {
			t.Fatalf("problem: %v", problem)
		}
		if problem == nil {
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.UseNumber()
			compare(t, decoder, root)
		}
	})
}

// compare reads one value from decoder. A nil node is a repeated key's, and is not compared.
func compare(t *testing.T, decoder *json.Decoder, node *datatree.Node) {
	token, _ := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		want, isString := token.(string)
		if literal, _ := json.Marshal(token); !isString && token != nil {
			want = string(literal)
		}
		if node != nil && node.Text() != want {
			t.Errorf("got %q, want %q", node.Text(), want)
		}
		return
	}
	seen := map[json.Token]bool{}
	for i := 0; decoder.More(); i++ {
		child := node.At(i)
		if token == json.Delim('{') {
			key, _ := decoder.Token()
			if child = nil; !seen[key] {
				child, seen[key] = node.Get(key.(string)), true
				if node != nil && child == nil {
					t.Errorf("%q is missing", key)
				}
			}
		}
		compare(t, decoder, child)
	}
	_, _ = decoder.Token()
}
