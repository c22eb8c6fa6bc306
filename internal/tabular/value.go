// Package tabular is what files, databases and HTTP endpoints have in common:
// rows of typed values, and one way to find a column by its name.
package tabular

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// ErrLimit is wrapped by the error for a row, or a set of rows, that is too large.
var ErrLimit = errors.New("over the limit")

// Kind is the type of a value.
type Kind uint8

// The kinds of value. List and Object, which hold other values, come last.
const (
	Absent Kind = iota // the row has no such column
	Null
	Text
	// Untyped is text from a source that has no lists, such as a CSV cell or a
	// SQLite column. If the text is a JSON list or object, it is read as one.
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

// FromJSON parses text, which must be valid JSON.
func FromJSON(text string) Value { return fromResult(gjson.Parse(text)) }

// FromNumber returns a Number, or Text if text is not a JSON number, as NaN and 007 are not.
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

// Typed turns an Untyped value into text, a list or an object. It returns any other value unchanged.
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
	v = v.Typed()
	switch v.Kind {
	case Absent, Null:
		return append(b, "null"...)
	case Text:
		b, _ = jsontext.AppendQuote(b, v.Text) // It fails only for text that is not UTF-8.
		return b
	case List, Object:
		if strings.ContainsAny(v.Text, " \t\r\n") {
			return append(b, gjson.Get(v.Text, "@ugly").Raw...)
		}
	}
	return append(b, v.Text...)
}

// Any returns the value as encoding/json would decode it, with numbers as json.Number.
func (v Value) Any() any {
	v = v.Typed()
	switch v.Kind {
	case Text:
		return v.Text
	case Number:
		return json.Number(v.Text)
	case Bool:
		return v.Text == "true"
	case List:
		list := []any{}
		for _, item := range v.Members {
			list = append(list, item.Any())
		}
		return list
	case Object:
		object := map[string]any{}
		for name, member := range v.Members {
			object[name] = member.Any()
		}
		return object
	default:
		return nil
	}
}

// Members yields an object's members, or a list's items with empty names.
func (v Value) Members(yield func(string, Value) bool) {
	gjson.Result{Type: gjson.JSON, Raw: v.Text}.ForEach(func(name, member gjson.Result) bool {
		return yield(name.Str, fromResult(member))
	})
}
