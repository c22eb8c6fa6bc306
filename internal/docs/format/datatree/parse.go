package datatree

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dowser-search/dowser/internal/docs"
)

// maxMerged bounds the keys that "<<" copies in one file.
const maxMerged = 200_000

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// ParseYAML reads a YAML document. The caller says where the problem lies.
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
			if c.merged++; c.merged > maxMerged {
				return
			}
			node.add(key, value)
		}
	}
}

// ParseJSON reads a JSON document. The caller says where the problem lies.
func ParseJSON(text string) (*Node, *docs.Problem) {
	if data := []byte(text); !json.Valid(data) {
		return nil, JSONProblem(text, json.Unmarshal(data, new(json.RawMessage)))
	}
	r := jsonReader{rest: text, line: 1}
	return r.value(), nil
}

// JSONProblem gives an error from decoding text its line. It keeps nil.
func JSONProblem(text string, err error) *docs.Problem {
	if err == nil {
		return nil
	}
	syntax := &json.SyntaxError{Offset: int64(len(text))}
	errors.As(err, &syntax)
	return &docs.Problem{Line: 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), Reason: err.Error()}
}

// jsonReader walks text that encoding/json found valid. That package's own
// walk keeps neither the order of keys nor their lines.
type jsonReader struct {
	rest string
	line int
}

// peek returns the first byte of the next value or closing bracket.
func (r *jsonReader) peek() byte {
	next := strings.TrimLeft(r.rest, " \t\r\n,:")
	r.line += strings.Count(r.rest[:len(r.rest)-len(next)], "\n")
	r.rest = next
	return next[0]
}

func (r *jsonReader) take(n int) string {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *jsonReader) value() *Node {
	first := r.peek()
	node := &Node{line: int32(r.line), isList: first == '['}
	switch first {
	case '[':
		for r.take(1); r.peek() != ']'; {
			node.push(r.value())
		}
		r.take(1)
	case '{':
		for r.take(1); r.peek() != '}'; {
			key := r.string()
			node.add(key, r.value())
		}
		r.take(1)
	case '"':
		node.text = r.string()
	case 'n':
		r.take(len("null"))
	default:
		node.text = r.take(len(r.rest) - len(strings.TrimLeft(r.rest, "+-.0123456789Etruefals")))
	}
	return node
}

func (r *jsonReader) string() string {
	end := 1
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end++
		}
	}
	literal := r.take(end + 1)
	text := literal[1:end]
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal([]byte(literal), &text)
	}
	return text
}
