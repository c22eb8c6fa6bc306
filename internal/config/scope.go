package config

import "slices"

// ScopeKind says who draws a category's boundary.
type ScopeKind int

// The zero ScopeKind is a rule that was left out, which validation refuses.
const (
	ScopeNone   ScopeKind = iota + 1 // whoever is allowed sees every record
	ScopeSource                      // the live source draws it
	ScopeTree                        // columns do
)

// Scope is the boundary inside a category. Its node is set only for a ScopeTree.
type Scope struct {
	Kind      ScopeKind `yaml:"-"`
	ScopeNode `yaml:",inline"`
}

func (*Scope) words() []string   { return []string{"none", "source"} }
func (s *Scope) choose(kind int) { s.Kind = ScopeKind(kind) }

// ScopeNode is a condition on a row. It is a leaf, with Field and To, or has one of All and Any.
type ScopeNode struct {
	// Field is the column that holds one id or a list of them.
	Field string `yaml:"field"`
	// To is a CEL expression: the ids whose records the caller sees.
	To Expr `yaml:"to"`
	// All lists conditions that a record must meet every one of.
	All []ScopeNode `yaml:"all"`
	// Any lists conditions that a record must meet at least one of.
	Any []ScopeNode `yaml:"any"`
	// Unless is a CEL rule: for whom this condition holds for every record.
	Unless Expr `yaml:"unless"`
}

// nodes returns the node and all those below it, in the order of the file.
func (n *ScopeNode) nodes() []*ScopeNode {
	nodes := []*ScopeNode{n}
	for _, list := range [][]ScopeNode{n.All, n.Any} {
		for i := range list {
			nodes = append(nodes, list[i].nodes()...)
		}
	}
	return nodes
}

// Columns returns the fields of the leaves, each once.
func (n *ScopeNode) Columns() (columns []string) {
	for _, node := range n.nodes() {
		if node.Field != "" && !slices.Contains(columns, node.Field) {
			columns = append(columns, node.Field)
		}
	}
	return columns
}
