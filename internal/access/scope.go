package access

import (
	"iter"
	"slices"
)

// Scope is the part of a category that a caller sees, as a condition on one row. It is a
// tree, and each node has just one of its four forms. The zero value holds for no row.
//
// Leaf, AllOf and AnyOf simplify as they build, so that only a root is ever All or empty.
type Scope struct {
	// All is set where there is no boundary, the source draws it, or `unless` exempts the caller.
	All bool
	// A leaf holds for the rows whose Field has one of IDs. Those are sorted, with no empty string and none twice.
	Field string
	IDs   []string
	// AllOf and AnyOf each have two nodes or more.
	AllOf, AnyOf []Scope
}

// Leaf returns the scope of the rows whose field has one of ids, which must be as in Scope.
func Leaf(field string, ids ...string) Scope {
	if len(ids) == 0 {
		return Scope{}
	}
	return Scope{Field: field, IDs: ids}
}

// AllOf returns the scope of the rows that are in every one of scopes.
func AllOf(scopes ...Scope) Scope {
	var kept []Scope
	for _, s := range scopes {
		switch {
		case s.Empty():
			return Scope{}
		case s.AllOf != nil:
			kept = append(kept, s.AllOf...)
		case !s.All:
			kept = append(kept, s)
		}
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return Scope{All: len(kept) == 0, AllOf: kept}
}

// AnyOf returns the scope of the rows that are in at least one of scopes.
func AnyOf(scopes ...Scope) Scope {
	var kept []Scope
	for _, s := range scopes {
		switch {
		case s.All:
			return s
		case s.AnyOf != nil:
			kept = append(kept, s.AnyOf...)
		case !s.Empty():
			kept = append(kept, s)
		}
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return Scope{AnyOf: kept}
}

// Empty reports whether the scope holds for no row, whatever the row has.
func (s *Scope) Empty() bool { return !s.All && len(s.IDs)+len(s.AllOf)+len(s.AnyOf) == 0 }

// Has reports whether id is one of a leaf's.
func (s *Scope) Has(id string) bool {
	_, found := slices.BinarySearch(s.IDs, id)
	return found
}

// Holds reports whether the scope holds for a row, given a test of whether a leaf does.
func (s *Scope) Holds(leafHolds func(leaf *Scope) bool) bool {
	for i := range s.AllOf {
		if !s.AllOf[i].Holds(leafHolds) {
			return false
		}
	}
	for i := range s.AnyOf {
		if s.AnyOf[i].Holds(leafHolds) {
			return true
		}
	}
	return s.All || len(s.AllOf) > 0 || len(s.IDs) > 0 && leafHolds(s)
}

// Leaves yields the scope's leaves, each of which has at least one id.
func (s *Scope) Leaves() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) { s.eachLeaf(yield) }
}

func (s *Scope) eachLeaf(yield func(*Scope) bool) bool {
	for _, nodes := range [...][]Scope{s.AllOf, s.AnyOf} {
		for i := range nodes {
			if !nodes[i].eachLeaf(yield) {
				return false
			}
		}
	}
	return len(s.IDs) == 0 || yield(s)
}
