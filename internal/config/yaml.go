package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document is a file's YAML, with the text that it was read from.
type document struct {
	root  *yaml.Node
	lines []string
	// bareTags holds the line and column of each "!" that stands alone.
	bareTags map[[2]int]bool
}

func parseYAML(path string, data []byte) (*document, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	doc := &document{lines: lineBreak.Split(text, -1)}
	if bad := slices.IndexFunc(doc.lines, func(line string) bool { return !utf8.ValidString(line) }); bad >= 0 {
		return nil, fmt.Errorf("%s: this is not valid text: save the file as UTF-8", Position{path, bad + 1})
	}
	if bad := slices.IndexFunc(doc.lines, noBreakSyntax.MatchString); bad >= 0 {
		return nil, fmt.Errorf("%s: this has a no-break space, as text from a web page may: type a plain one", Position{path, bad + 1})
	}
	doc.findBareTags()
	for stream := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		switch err := stream.Decode(&node); {
		case errors.Is(err, io.EOF) && doc.root == nil:
			return nil, fmt.Errorf("%s is empty: `dowser init` writes a config", path)
		case errors.Is(err, io.EOF):
			return doc, nil
		case err != nil:
			return nil, doc.syntaxError(path, err)
		case isNull(node.Content[0]):
		case doc.root != nil:
			return nil, fmt.Errorf("%s: a second YAML document starts here: remove the ---", Position{path, node.Line})
		default:
			doc.root = node.Content[0]
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

var (
	// lineBreak is what the YAML parser counts as one.
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	bareTag   = regexp.MustCompile(`(&[\w-]+\s+)?!(\s|$)`)
	// noBreakSyntax matches a no-break space where YAML needs a plain one.
	noBreakSyntax = regexp.MustCompile(`^[ -]*(\w+:)?\x{a0}`)
	yamlPrefix    = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

// findBareTags notes where a value would start with a bare "!". The parser drops
// that in silence, which would turn the rule `! caller.suspended` into its opposite.
func (d *document) findBareTags() {
	d.bareTags = map[[2]int]bool{}
	for i, line := range d.lines {
		column, counted := 1, 0
		for _, match := range bareTag.FindAllStringIndex(line, -1) {
			column += utf8.RuneCountInString(line[counted:match[0]])
			counted = match[0]
			d.bareTags[[2]int{i + 1, column}] = true
		}
	}
}

// tagged reports whether YAML took the start of a value for a tag.
func (d *document) tagged(node *yaml.Node) bool {
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag != "!!str"
	}
	return d.bareTags[[2]int{node.Line, node.Column}]
}

// commonMistakes are the usual causes of a syntax error, each with a pattern for its line.
var commonMistakes = []struct {
	line *regexp.Regexp
	fix  string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`^[^#"']*[{\[]([^"']|"[^"]*"|'[^']*')*[^\s"',:\[{]\{`), "inside { } or [ ], put quotes round a value that holds ${NAME} or {name}"},
	{regexp.MustCompile(`^[\s\w-]*: +("[^"]*"\s*[^\s#]|!)`), "put single quotes round the whole of a value that starts with \" or !"},
	{regexp.MustCompile(`^[\s\w-]*: +"[^"]*\\`), `write \ as \\ inside double quotes, or use single ones`},
	{regexp.MustCompile(`^[\s\w-]*: +[^\s"'{\[#][^#]*: `), "put quotes round a value that holds a colon and a space"},
}

// syntaxError names the line at fault, and the likely cause. The parser's own
// line is often where the enclosing block starts, so this looks for the fewest
// lines that fail as the whole file does.
func (d *document) syntaxError(path string, err error) error {
	at := sort.Search(len(d.lines)-1, func(i int) bool {
		partErr := yaml.Unmarshal([]byte(strings.Join(d.lines[:i+1], "\n")+"\n"), new(yaml.Node))
		return partErr != nil && partErr.Error() == err.Error()
	})
	cause := yamlPrefix.ReplaceAllString(err.Error(), "")
	for _, mistake := range commonMistakes {
		if mistake.line.MatchString(d.lines[at]) {
			cause = mistake.fix
			break
		}
	}
	return fmt.Errorf("%s: not valid YAML: %s", Position{path, at + 1}, cause)
}
