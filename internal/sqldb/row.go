package sqldb

import (
	"strings"

	"github.com/dowser-search/dowser/internal/table"
)

// convert gives meaning to a column's text, as the database spells it.
type convert func(text string) table.Value

// rowBuffer gathers a row's columns, so that all of them share one allocation.
type rowBuffer struct {
	text   []byte
	cells  []cell
	values []table.Value
}

type cell struct {
	end     int
	convert convert
}

// add closes the column whose text was last appended.
func (r *rowBuffer) add(text []byte, convert convert) {
	r.text = text
	r.cells = append(r.cells, cell{len(text), convert})
}

// take returns the row and starts the next.
func (r *rowBuffer) take() []table.Value {
	text, start := string(r.text), 0
	r.values = r.values[:0]
	for _, c := range r.cells {
		r.values = append(r.values, c.convert(text[start:c.end]))
		start = c.end
	}
	r.text, r.cells = r.text[:0], r.cells[:0]
	return r.values
}

func asNull(string) table.Value      { return table.Value{Kind: table.Null} }
func asText(text string) table.Value { return table.Value{Kind: table.Text, Text: text} }

func asBool(text string) table.Value {
	return table.FromBool(text != "f" && text != "0")
}

// asLocalTime writes a time that has no zone in ISO 8601.
func asLocalTime(text string) table.Value { return asText(strings.Replace(text, " ", "T", 1)) }
