// Package tabular is what files, databases and endpoints have in common: rows of
// named values, and the one mapping from such a row to a record.
package tabular

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dowser-search/dowser/internal/tabular/jsonenc"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Absent Kind = iota // the row has no such column
	Null
	Text
	// Untyped is text from a source that has no lists, such as a CSV cell or a
	// SQLite column. It stands for a list or an object where it spells one in JSON.
	Untyped
	Number
	Bool
	List
	Object
)

// Value is one column of one row.
type Value struct {
	Kind Kind
	// Text is valid UTF-8: the text itself for Text and Untyped, empty for Absent
	// and Null, and JSON otherwise, so that a number keeps every digit.
	Text string
}

// FromJSON returns the value that valid JSON spells.
func FromJSON(text string) Value { return fromResult(gjson.Parse(text)) }

// FromNumber returns a number, or text for what JSON cannot spell, such as NaN or 007.
func FromNumber(text string) Value {
	if text != "" && (text[0] == '-' || '0' <= text[0] && text[0] <= '9') && gjson.Valid(text) {
		return Value{Number, text}
	}
	return Value{Text, text}
}

// FromBool returns true or false.
func FromBool(b bool) Value {
	if b {
		return Value{Bool, "true"}
	}
	return Value{Bool, "false"}
}

func fromResult(r gjson.Result) Value {
	switch r.Type {
	case gjson.String:
		return Value{Text, r.Str}
	case gjson.Number:
		return Value{Number, r.Raw}
	case gjson.True, gjson.False:
		return FromBool(r.Type == gjson.True)
	case gjson.JSON:
		if r.IsArray() {
			return Value{List, r.Raw}
		}
		return Value{Object, r.Raw}
	default:
		return Value{Kind: Null}
	}
}

// Typed decides what an Untyped value is. It returns any other as it is.
func (v Value) Typed() Value {
	if v.Kind != Untyped {
		return v
	}
	if v.Text != "" && (v.Text[0] == '[' || v.Text[0] == '{') && gjson.Valid(v.Text) {
		return FromJSON(v.Text)
	}
	return Value{Text, v.Text}
}

// AppendJSON appends the value as compact JSON.
func (v Value) AppendJSON(b []byte) []byte {
	switch v = v.Typed(); v.Kind {
	case Absent, Null:
		return append(b, "null"...)
	case Text:
		return jsonenc.AppendString(b, v.Text)
	case List, Object:
		if strings.ContainsAny(v.Text, " \t\r\n") {
			return append(b, gjson.Get(v.Text, "@ugly").Raw...)
		}
	}
	return append(b, v.Text...)
}

// Any returns the value as encoding/json would decode it, with numbers as json.Number.
func (v Value) Any() any {
	switch v = v.Typed(); v.Kind {
	case Text:
		return v.Text
	case Number:
		return json.Number(v.Text)
	case Bool:
		return v.Text == "true"
	case List:
		list := []any{}
		for _, item := range v.members {
			list = append(list, item.Any())
		}
		return list
	case Object:
		object := map[string]any{}
		for name, member := range v.members {
			object[name] = member.Any()
		}
		return object
	default:
		return nil
	}
}

// members yields an object's members, or a list's items with empty names.
func (v Value) members(yield func(string, Value) bool) {
	gjson.Result{Type: gjson.JSON, Raw: v.Text}.ForEach(func(name, member gjson.Result) bool {
		return yield(name.Str, fromResult(member))
	})
}
