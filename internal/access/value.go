package access

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// fromJSON converts decoded JSON to CEL. A null member is left out, so that
// reading it is an error and has() is false, exactly as for a missing one.
func fromJSON(value any) ref.Val {
	switch value := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			if member != nil {
				members[name] = fromJSON(member)
			}
		}
		return types.NewStringInterfaceMap(types.DefaultTypeAdapter, members)
	case []any:
		items := make([]ref.Val, len(value))
		for i, item := range value {
			items[i] = fromJSON(item)
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	case json.Number:
		return fromNumber(value)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// fromNumber never rounds an integer: one too long for CEL's becomes its digits.
func fromNumber(number json.Number) ref.Val {
	if n, err := number.Int64(); err == nil {
		return types.Int(n)
	}
	if n, err := strconv.ParseUint(number.String(), 10, 64); err == nil {
		return types.Uint(n)
	}
	if n, err := number.Float64(); err == nil && strings.ContainsAny(number.String(), ".eE") {
		return types.Double(n)
	}
	return types.String(number)
}

// SizeOf estimates the bytes that decoded JSON holds, for bounding caches.
func SizeOf(value any) int {
	const word, table = 16, 320
	size := word
	switch value := value.(type) {
	case map[string]any:
		size += table
		for name, member := range value {
			size += len(name) + SizeOf(member)
		}
	case []any:
		for _, item := range value {
			size += SizeOf(item)
		}
	case string:
		size += word + len(value)
	}
	return size
}

// idText returns an id as exact text. A number with a fraction or an exponent is
// no id: it has been rounded, and might then equal someone else's.
func idText(value ref.Val) (string, bool) {
	switch value := value.(type) {
	case types.String:
		return string(value), true
	case types.Int:
		return strconv.FormatInt(int64(value), 10), true
	case types.Uint:
		return strconv.FormatUint(uint64(value), 10), true
	}
	return "", false
}

// textSet is a CEL list of strings that is sorted, and holds no empty string
// and none twice. It answers `in` by binary search, and for numbers by their text.
type textSet struct {
	traits.Lister
	texts []string
}

func newTextSet(texts []string) *textSet {
	slices.Sort(texts)
	texts = slices.Compact(texts)
	if len(texts) > 0 && texts[0] == "" {
		texts = texts[1:]
	}
	return &textSet{Lister: types.NewStringList(types.DefaultTypeAdapter, texts), texts: texts}
}

// Contains implements traits.Container.
func (s *textSet) Contains(value ref.Val) ref.Val {
	text, ok := idText(value)
	if !ok {
		return wrongType(value, "a string or an integer")
	}
	_, found := slices.BinarySearch(s.texts, text)
	return types.Bool(found)
}

// The functions below give a value its final type, or make it an error.

func asBool(value ref.Val) ref.Val {
	if _, ok := value.(types.Bool); !ok {
		return wrongType(value, "a boolean")
	}
	return value
}

func asID(value ref.Val) ref.Val {
	if _, ok := idText(value); !ok {
		return wrongType(value, "a string or an integer")
	}
	return value
}

func asString(value ref.Val) ref.Val {
	if _, ok := value.(types.String); !ok {
		return wrongType(value, "a string")
	}
	return value
}

func asArg(value ref.Val) ref.Val {
	switch value.(type) {
	case types.String, types.Int, types.Uint, types.Double, types.Bool:
		return value
	}
	return wrongType(value, "a string, a number or a boolean")
}

func asIDs(value ref.Val) ref.Val {
	if text, ok := idText(value); ok {
		return newTextSet([]string{text})
	}
	return asTextSet(value, "an id or a list of ids, each a string or an integer")
}

func asWords(value ref.Val) ref.Val {
	if text, ok := value.(types.String); ok {
		return newTextSet(strings.Fields(string(text)))
	}
	return asTextSet(value, "a string or a list of strings")
}

func asTextSet(value ref.Val, want string) ref.Val {
	if set, ok := value.(*textSet); ok {
		return set
	}
	list, ok := value.(traits.Lister)
	if !ok {
		return wrongType(value, want)
	}
	size, _ := list.Size().(types.Int)
	texts := make([]string, size)
	for i := range size {
		item := list.Get(i)
		texts[i], ok = idText(item)
		if !ok {
			return types.NewErr("item %d of the list is %s; want %s", i, describe(item), want)
		}
	}
	return newTextSet(texts)
}

func wrongType(value ref.Val, want string) ref.Val {
	return types.NewErr("the value is %s; want %s", describe(value), want)
}

func describe(value ref.Val) string {
	if value == types.NullValue {
		return "null"
	}
	return fmt.Sprintf("of type %s", value.Type().TypeName())
}
