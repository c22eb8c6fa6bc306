package access

import (
	"slices"

	"cel.dev/cel-go/common/types"
)

// Node is a rule of a scope, and what it gave for one identity.
type Node struct {
	// Name is the rule's place in the config, such as scope.all[1].
	Name   string `json:"name"`
	Unless *Step  `json:"unless,omitempty"`
	// Exempt is set where Unless is true.
	Exempt bool `json:"exempt,omitempty"`
	// Field and To are set in a leaf.
	Field string `json:"field,omitempty"`
	To    *Step  `json:"to,omitempty"`
	All   []Node `json:"all,omitempty"`
	Any   []Node `json:"any,omitempty"`

	leaf Scope
}

func (e *evaluation) node(r *scopeRule) Node {
	n := Node{Name: r.name, Field: r.field}
	if r.unless != nil {
		unless := e.rule(r.unless)
		n.Unless, n.Exempt = new(r.unless.step(unless)), unless.value == types.True
	}
	if r.to != nil {
		n.To = new(r.to.step(e.rule(r.to)))
		n.leaf, _ = e.leaf(r)
	}
	for _, below := range r.all {
		n.All = append(n.All, e.node(below))
	}
	for _, below := range r.any {
		n.Any = append(n.Any, e.node(below))
	}
	return n
}

// Finding is how a leaf, or an `unless` that is true, turned out for one row.
type Finding struct {
	// Name is the place in the config of the leaf or the `unless`.
	Name string `json:"name"`
	// Field is empty for an `unless`. Values is what the row has there.
	Field  string   `json:"field,omitempty"`
	Values []string `json:"values,omitempty"`
	Holds  bool     `json:"holds"`
}

// Judge reports whether the node holds for a row, given the row's values in each column, and returns the
// findings that decided it. A leaf that failed holds for no row, so this is only for a Verdict that has not Failed.
func (n *Node) Judge(valuesOf func(field string) []string) (holds bool, deciding []Finding) {
	switch {
	case n.Exempt:
		return true, []Finding{{Name: n.Unless.Name, Holds: true}}
	case n.To != nil:
		values := valuesOf(n.Field)
		holds = slices.ContainsFunc(values, n.leaf.Has)
		return holds, []Finding{{Name: n.Name, Field: n.Field, Values: values, Holds: holds}}
	}
	var held, missed []Finding
	for _, below := range slices.Concat(n.All, n.Any) {
		if ok, findings := below.Judge(valuesOf); ok {
			held = append(held, findings...)
		} else {
			missed = append(missed, findings...)
		}
	}
	if n.All != nil && missed == nil || n.Any != nil && held != nil {
		return true, held
	}
	return false, missed
}
