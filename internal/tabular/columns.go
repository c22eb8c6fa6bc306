package tabular

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Locate returns the position of each wanted column in header, or -1 for one that is missing.
// An exact name wins. If there is none, "Org ID" and "orgId" both match org_id.
func Locate(wanted, header []string) ([]int, error) {
	places := make([]int, len(wanted))
	for i, name := range wanted {
		for _, same := range []func(name, column string) bool{equal, renamed, Alike} {
			at, err := locate(name, header, same)
			if err != nil {
				return nil, err
			}
			places[i] = at
			if at >= 0 {
				break
			}
		}
	}
	return places, nil
}

func locate(name string, header []string, same func(a, b string) bool) (int, error) {
	found := -1
	for at, column := range header {
		if !same(name, column) {
			continue
		}
		if found >= 0 {
			return 0, errTwice(name, header[found], column)
		}
		found = at
	}
	return found, nil
}

// Require is like Locate, but fails if a column is missing.
func Require(wanted, header []string) ([]int, error) {
	places, err := Locate(wanted, header)
	if err != nil {
		return nil, err
	}
	for i, at := range places {
		if at < 0 {
			return nil, fmt.Errorf("there is no column %q; the columns are %.60q", wanted[i], header[:min(len(header), 50)])
		}
	}
	return places, nil
}

func errTwice(name, first, second string) error {
	return fmt.Errorf("both %q and %q could be the column %q: rename or remove one", first, second, name)
}

func equal(name, column string) bool { return name == column }

// renamed reports whether column is name with a number added, as in datetime:1. SQLite
// adds one to a query's column whose name differs from an earlier one's only by case.
func renamed(name, column string) bool {
	number, found := strings.CutPrefix(column, name+":")
	return found && number != "" && strings.Trim(number, "0123456789") == ""
}

// Alike compares names without regard to case or to the separators between their words.
// A leading underscore counts, since _id and id are different columns.
func Alike(a, b string) bool {
	if strings.HasPrefix(a, "_") != strings.HasPrefix(b, "_") {
		return false
	}
	for {
		a, b = strings.TrimLeftFunc(a, isSeparator), strings.TrimLeftFunc(b, isSeparator)
		if a == "" || b == "" {
			return a == b
		}
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if unicode.ToLower(x) != unicode.ToLower(y) {
			return false
		}
		a, b = a[xSize:], b[ySize:]
	}
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == '\uFEFF' || unicode.IsSpace(r) }
