package datatree

import "strings"

// These are the bytes that each node takes while it is parsed. They were fitted to measured resident memory.
const yamlNodeBytes, jsonNodeBytes = 230, 120

// YAMLCost returns the most memory that ParseYAML takes for the nodes of text.
// The parser cannot be stopped midway, so this counts the marks that may start a node.
func YAMLCost(text string) (bytes int) {
	nodes := 0
	for i := range len(text) {
		isSpaced := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~'
		switch text[i] {
		case '[', '{', ',':
			nodes += 2
		case ':', '?':
			if isSpaced || i > 0 && strings.IndexByte(`"'[]{},`, text[i-1]) >= 0 {
				nodes += 2
			}
		case '-', '#':
			if isSpaced || i == 0 || text[i-1] <= ' ' {
				nodes++
			}
		}
	}
	return nodes * yamlNodeBytes
}

// JSONCost is YAMLCost for ParseJSON.
func JSONCost(text string) (bytes int) {
	return (strings.Count(text, ",") + strings.Count(text, "[") + strings.Count(text, "{")) * jsonNodeBytes
}
