package mapping

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/tabular"
)

// appendFacets appends the values of a scope's or a filter's column, sorted and without duplicates.
func appendFacets(facets []records.Cell, column string, role Role, v tabular.Value) ([]records.Cell, error) {
	start := len(facets)
	// A spreadsheet saves a boolean as TRUE and a data frame as True, so such a cell fits both spellings.
	if v.Kind == tabular.Untyped && role&RoleScope == 0 && IsBoolean(v.Text) {
		facets = append(facets, records.Cell{Column: column, Value: strings.ToLower(v.Text)})
	}
	facets, err := appendFacetValues(facets, column, role, v.Typed())
	added := facets[start:]
	if len(added) > MaxScopeIDs {
		return facets, errScopeSize
	}
	if len(added) > 1 {
		slices.SortFunc(added, func(a, b records.Cell) int { return cmp.Compare(a.Value, b.Value) })
		added = slices.Compact(added)
	}
	return facets[:start+len(added)], err
}

// IsBoolean reports whether text is true or false, in any letter case.
func IsBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func appendFacetValues(facets []records.Cell, column string, role Role, v tabular.Value) (_ []records.Cell, err error) {
	switch {
	case v.Kind == tabular.List:
		for _, item := range v.Members {
			facets, err = appendFacetValues(facets, column, role, item)
			if err != nil {
				break
			}
		}
	case role&RoleScope != 0 && (v.Kind == tabular.Bool || v.Kind == tabular.Object):
		err = errors.New("must hold an id or a list of ids, as it is the scope field")
	case v.Kind == tabular.Object:
		err = errors.New("must hold a value or a list of values, as it is a filter")
	case v.Text != "":
		var id string
		id, err = idText(v)
		facets = append(facets, records.Cell{Column: column, Value: id})
	}
	return facets, err
}
