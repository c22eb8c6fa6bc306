package wire

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dowser-search/dowser/internal/api"
)

// form decodes arguments into Go's types. Whether their values are valid is for package api to say.
type form struct {
	args Args
	// mistyped names the arguments that should have been strings.
	mistyped []string
}

func (f *form) text(name string) string {
	value, ok := f.args.Text(name)
	if !ok {
		f.mistyped = append(f.mistyped, name)
	}
	return value
}

// id takes a number too, since a model may pass the id "17" as 17.
func (f *form) id(name string) string {
	if id, ok := numberAsID(jsontext.Value(f.args.object[name])); ok {
		return id
	}
	return f.text(name)
}

// integer gives -1, which no call accepts, for what is no integer. As in JSON Schema, 5.0 is one.
func (f *form) integer(name string, absent int) int {
	numeral := f.args.numeral(name)
	if numeral == "" {
		return absent
	}
	n, err := strconv.ParseFloat(numeral, 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return -1
	}
	return int(n)
}

// err reports the mistyped arguments together with the invalid ones, so that a caller can mend all at once.
func (f *form) err(invalid []api.FieldError, order ...string) error {
	var faults []api.FieldError
	for _, name := range order {
		at := slices.IndexFunc(invalid, func(e api.FieldError) bool { return e.Pointer == "/"+name })
		if slices.Contains(f.mistyped, name) {
			faults = append(faults, api.Invalid(name, "must be a string"))
		} else if at >= 0 {
			faults = append(faults, invalid[at])
		}
	}
	return api.ValidationFailed(faults...)
}
