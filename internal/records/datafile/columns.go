package datafile

import (
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"
)

// Columns names a file's columns from its first lines, where no config says
// what to look for. Of the lines that could be the header, it takes the one with the most familiar names.
func Columns(file io.Reader, name string, format Format, familiar func(string) bool) ([]string, error) {
	t, err := newRowTracker(file, name)
	if err != nil {
		return nil, err
	}
	if format == JSON || format == JSONLines {
		return t.keys()
	}
	best, err := t.bestHeader(format, func(h header) int {
		known := slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return !familiar(name) })
		return 2*len(known) + min(len(h.names), 2)
	})
	return slices.DeleteFunc(best.names, func(name string) bool { return name == "" }), err
}

// keys returns the member names of the rows in the head of the file. The last of those rows may be cut short.
func (t *rowTracker) keys() ([]string, error) {
	var rows []gjson.Result
	gjson.ForEachLine(string(t.head), func(row gjson.Result) bool {
		rows = append(rows, row)
		return true
	})
	if first := gjson.ParseBytes(t.head); first.IsArray() {
		rows = first.Array()
	} else if len(rows) <= 1 {
		first.ForEach(func(_, member gjson.Result) bool {
			if member.IsArray() && member.Get("0").IsObject() {
				rows = member.Array()
			}
			return true
		})
	}
	var keys []string
	for _, row := range rows {
		for _, key := range row.Get("@keys").Array() {
			if key.Str != "" && !slices.Contains(keys, key.Str) {
				keys = append(keys, key.Str)
			}
		}
	}
	if len(keys) == 0 {
		return nil, &Error{t.name, 1, errors.New("the file does not start with rows of JSON")}
	}
	return keys, nil
}
