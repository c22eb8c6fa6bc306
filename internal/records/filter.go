package records

import (
	"slices"

	"github.com/dowser-search/dowser/internal/access"
)

// Filter narrows a search to the rows that have, for every name, one of its values.
type Filter map[string][]string

// FilterField is a column that a category lets a Filter name.
type FilterField struct {
	Name string
	// Values lists all that a filter may ask for, or is nil where it may ask for anything.
	Values []string
}

// FilterNames returns the names that any category declares, each once, in the config's order. It is never nil.
func (s *Service) FilterNames() []string {
	names := []string{}
	for i := range s.categories {
		for _, field := range s.categories[i].Filters {
			names = appendNew(names, field.Name)
		}
	}
	return names
}

// FilterValues returns what a filter may ask for under a declared name, or nil for anything.
// The category that a search is restricted to decides, if it declares the name.
// Otherwise a value will do if it does for any category that declares it.
func (s *Service) FilterValues(name, category string) (values []string) {
	if field := s.category(category).filterField(name); field != nil {
		return slices.Clone(field.Values)
	}
	for i := range s.categories {
		switch field := s.categories[i].filterField(name); {
		case field == nil:
		case field.Values == nil:
			return nil
		default:
			values = appendNew(values, field.Values...)
		}
	}
	return values
}

// filterField returns nil where the name is not declared. c may be nil.
func (c *Category) filterField(name string) *FilterField {
	if c == nil {
		return nil
	}
	if at := slices.IndexFunc(c.Filters, func(f FilterField) bool { return f.Name == name }); at >= 0 {
		return &c.Filters[at]
	}
	return nil
}

// appendNew appends those of some distinct items that the list lacks.
func appendNew(list []string, items ...string) []string {
	known := list
	for _, item := range items {
		if !slices.Contains(known, item) {
			list = append(list, item)
		}
	}
	return list
}

// conditions is a Filter with each name's values as a scope.
type conditions map[string]access.Scope

func (f Filter) conditions() conditions {
	if len(f) == 0 {
		return nil
	}
	all := make(conditions, len(f))
	for name, values := range f {
		ids := slices.Compact(slices.Sorted(slices.Values(values)))
		all[name] = access.Leaf(name, slices.DeleteFunc(ids, func(id string) bool { return id == "" })...)
	}
	return all
}

// narrow returns the part of a scope that fits the conditions on the declared fields, and whether there are others.
func (c conditions) narrow(scope *access.Scope, declared []FilterField) (narrowed *access.Scope, others bool) {
	if len(c) == 0 {
		return scope, false
	}
	var applied []access.Scope
	for _, field := range declared {
		if condition, ok := c[field.Name]; ok {
			applied = append(applied, condition)
		}
	}
	return new(access.AllOf(*scope, access.AllOf(applied...))), len(applied) < len(c)
}
