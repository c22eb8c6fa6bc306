package datatree

import (
	"fmt"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/dowser-search/dowser/internal/docs"
)

// maxMerged bounds the keys that "<<" copies in one file. It is a judgement.
const maxMerged = 200_000

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// ParseYAML reads a YAML document. The caller fills in the problem's Where.
func ParseYAML(text string) (*Node, *docs.Problem) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		problem := &docs.Problem{Line: 1, Reason: err.Error()}
		if match := yamlError.FindStringSubmatch(err.Error()); match != nil {
			line, _ := strconv.Atoi(match[1])
			problem.Line, problem.Reason = max(line, 1), match[2]
		}
		return nil, problem
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	c := converter{anchored: map[*yaml.Node]*Node{}}
	root := c.convert(document.Content[0])
	if c.merged > maxMerged {
		return nil, &docs.Problem{Line: 1, Reason: fmt.Sprintf(`"<<" merges more than %d keys`, maxMerged)}
	}
	return root, nil
}

type converter struct {
	anchored map[*yaml.Node]*Node
	merged   int
}

func (c *converter) convert(from *yaml.Node) *Node {
	if shared := c.anchored[from.Alias]; shared != nil {
		return shared
	}
	node := &Node{line: int32(from.Line), isList: from.Kind == yaml.SequenceNode}
	if from.Anchor != "" {
		c.anchored[from] = node
	}
	switch {
	case node.isList:
		for _, item := range from.Content {
			node.push(c.convert(item))
		}
	case from.Kind == yaml.MappingNode:
		c.fill(node, from.Content)
	case from.Kind == yaml.ScalarNode && from.Tag != "!!null":
		node.text = from.Value
	}
	from.Content = nil // the collector may have these while the rest is converted
	return node
}

func (c *converter) fill(node *Node, pairs []*yaml.Node) {
	var inherited []*Node
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		switch value := c.convert(pairs[1]); {
		case c.merged > maxMerged:
			return
		case pairs[0].Tag != "!!merge":
			node.add(pairs[0].Value, value)
		case value.isList:
			for _, parent := range value.All() {
				inherited = append(inherited, parent)
			}
			c.merged += value.Len()
		default:
			inherited = append(inherited, value)
		}
	}
	for _, parent := range inherited {
		for key, value := range parent.All() {
			c.merged++
			if c.merged > maxMerged {
				return
			}
			node.add(key, value)
		}
	}
}
