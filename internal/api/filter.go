package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/records"
)

// The bounds of a search's filter. They are judgements, set far above real use.
const (
	maxFilterNames  = 32
	maxFilterValues = 1000 // for each name
	maxFilterBytes  = 1024 // in each value
)

// checkFilter returns what is wrong with a request's filter, if anything. It depends on the config alone,
// so it tells nothing of records, and it never quotes a value, since errors are logged.
func (a *API) checkFilter(request records.Request) (invalid []FieldError) {
	switch {
	case len(request.Filter) == 0:
		return nil
	case len(request.Filter) > maxFilterNames:
		return []FieldError{Invalid("filter", fmt.Sprintf("must not have more than %d names", maxFilterNames))}
	}
	declared := a.options.Records.FilterNames()
	for _, name := range slices.Sorted(maps.Keys(request.Filter)) {
		problem, allowed := "is not one that any category declares", declared
		if slices.Contains(declared, name) {
			allowed = a.options.Records.FilterValues(name, request.Category)
			problem = problemWith(request.Filter[name], allowed)
		}
		if problem != "" {
			fault := InvalidFilter(name, problem)
			fault.AllowedValues = allowed
			invalid = append(invalid, fault)
		}
	}
	return invalid
}

// problemWith returns nothing where the values are good. allowed is nil where any value is.
func problemWith(values, allowed []string) string {
	if len(values) > maxFilterValues {
		return fmt.Sprintf("must not have more than %d values", maxFilterValues)
	}
	for _, value := range values {
		switch {
		case allowed != nil && !slices.Contains(allowed, value):
			return "has a value that is not one of its allowed values"
		case len(value) > maxFilterBytes:
			return fmt.Sprintf("has a value of more than %d bytes", maxFilterBytes)
		case !utf8.ValidString(value):
			return "has a value that is not UTF-8"
		}
	}
	return ""
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// InvalidFilter describes the problem of one name of a filter.
func InvalidFilter(name, problem string) FieldError {
	name = fmt.Sprintf("%.100s", strings.ToValidUTF8(name, "\uFFFD"))
	return FieldError{Pointer: "/filter/" + pointerEscapes.Replace(name), Detail: fmt.Sprintf("The filter %q %s.", name, problem)}
}
