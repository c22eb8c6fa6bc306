package wire

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/api"
)

// A case is a body, a URL's query after "?", or both. A refusal is given by its pointer.
func TestFilters(t *testing.T) {
	for request, want := range map[string]string{
		`?q=a&filtered=1`: `map[]`,
		`?filter.a=1&filter.b=x,y&filter%2Ea=%C3%A9`: `map["a":["1" "é"] "b":["x,y"]]`,
		`?filter.a=&filter.b`:                        `map["a":[""] "b":[""]]`,
		`?filter=open`:                               "/filter",
		`?filter%5Bstatus%5D=open`:                   "/filter",
		`{"filter": null}`:                           `map[]`,
		`{"filter": {"a": [], "b": "x", "c": [true, false, "2.0"]}}`:     `map["a":[] "b":["x"] "c":["true" "false" "2.0"]]`,
		`{"filter": {"a": [2, 2.0, -7, 2.50, 12345678901234567890123]}}`: `map["a":["2" "2" "-7" "2.50" "12345678901234567890123"]]`,
		`{"filter": {"a": 1e3}}`:            "/filter/a",
		`{"filter": {"a": null}}`:           "/filter/a",
		`{"filter": {"a": [null]}}`:         "/filter/a",
		`{"filter": {"a": [["x"]]}}`:        "/filter/a",
		`{"filter": {"a/b": {"not": "x"}}}`: "/filter/a~1b",
		`{"filter": {"a": "x", "a": "y"}}`:  "/filter",
		`{"filter": "status=open"}`:         "/filter",
		`{"filter": ["open"]}`:              "/filter",
		`{"filter.a": "x"}`:                 "/filter",
		`{"q": "a"}?filter.a=x`:             "/filter",
	} {
		body, query, _ := strings.Cut(request, "?")
		args := QueryArgs(query)
		if body != "" {
			args, _ = BodyArgs([]byte(body), query)
		}
		filter, err := args.filter()
		got := fmt.Sprintf("%q", filter)
		if refusal, ok := errors.AsType[*api.Error](err); ok {
			got = refusal.Pointer
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}
