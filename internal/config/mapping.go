package config

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// entry is one key of a mapping.
type entry struct {
	name     string
	line     int
	value    *yaml.Node
	inBraces bool
}

// entries returns a mapping's own keys, then those merged in with << that it does not override.
func (d *decoder) entries(node *yaml.Node, at *place) []entry {
	if node.Kind != yaml.MappingNode {
		d.failAt(at, "must be a mapping of keys to values")
		return nil
	}
	var entries, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if first, repeated := lines[key.Value]; repeated {
			d.failAt(at.key(key.Value, key.Line), "is set twice: line %d has it already", first)
			continue
		}
		lines[key.Value] = key.Line
		if key.ShortTag() == "!!merge" {
			merged = d.merged(value, at)
		} else {
			entries = append(entries, entry{key.Value, key.Line, value, node.Style&yaml.FlowStyle != 0})
		}
	}
	for _, e := range merged {
		if _, overridden := lines[e.name]; !overridden {
			lines[e.name] = e.line
			entries = append(entries, e)
		}
	}
	// Merges can multiply keys as aliases do values, so they count too; visit reports the limit.
	d.values = max(d.values, min(d.values+len(entries), maxValues-1))
	return entries
}

func (d *decoder) merged(node *yaml.Node, at *place) (entries []entry) {
	d.visit(node, at, func(node *yaml.Node) {
		if node.Kind != yaml.SequenceNode {
			entries = d.entries(node, at)
			return
		}
		for _, item := range node.Content {
			entries = append(entries, d.merged(item, at)...)
		}
	})
	return entries
}
