// Package datatree reads YAML and JSON into one ordered tree that can be walked
// without checks: whatever is missing is a nil node, and a nil node is empty.
package datatree

import "iter"

// Node is a scalar, a list or a map. YAML aliases share nodes, so a walk of
// unbounded depth must bound its own work.
type Node struct {
	text   string
	line   int32
	isList bool
	// members is nil where there are none, which keeps the many scalars small.
	*members
}

type members struct {
	keys   []string
	values []*Node
	// index finds the keys of a large map.
	index map[string]*Node
}

// indexFrom is the number of keys from which a map gets a hash index. It is a judgement.
const indexFrom = 16

// Text returns a scalar as it was written; null, a list and a map are empty.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Line returns the line on which the node starts.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return int(n.line)
}

// IsList reports whether the node is a list.
func (n *Node) IsList() bool { return n != nil && n.isList }

// Len returns the number of a list's or a map's values.
func (n *Node) Len() int {
	if n == nil || n.members == nil {
		return 0
	}
	return len(n.values)
}

// At returns the value at a position of a list or map.
func (n *Node) At(i int) *Node {
	if i < 0 || i >= n.Len() {
		return nil
	}
	return n.values[i]
}

// Get returns the value of a map's key.
func (n *Node) Get(key string) *Node {
	if n.Len() == 0 {
		return nil
	}
	if n.index != nil {
		return n.index[key]
	}
	for i, candidate := range n.keys {
		if candidate == key {
			return n.values[i]
		}
	}
	return nil
}

// All yields a map's keys and values in order, or a list's values with empty keys.
func (n *Node) All() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		for i := range n.Len() {
			key := ""
			if !n.isList {
				key = n.keys[i]
			}
			if !yield(key, n.values[i]) {
				return
			}
		}
	}
}

// push appends to a list.
func (n *Node) push(value *Node) {
	if n.members == nil {
		n.members = &members{}
	}
	n.values = append(n.values, value)
}

// add appends to a map. The first of two equal keys wins.
func (n *Node) add(key string, value *Node) {
	if n.Get(key) != nil {
		return
	}
	n.push(value)
	n.keys = append(n.keys, key)
	if n.index != nil {
		n.index[key] = value
	} else if len(n.keys) == indexFrom {
		n.index = map[string]*Node{}
		for i, key := range n.keys {
			n.index[key] = n.values[i]
		}
	}
}
