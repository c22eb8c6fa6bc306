package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// commonMark has GitHub's extensions and definition lists, at their usual
// priorities. It is put together here to leave out what takes quadratic time:
// unbounded marks, and the pass that unescapes the pipes in a table's code.
var commonMark = parser.NewParser(
	parser.WithBlockParsers(append(parser.DefaultBlockParsers(),
		util.Prioritized(extension.NewDefinitionListParser(), 101),
		util.Prioritized(extension.NewDefinitionDescriptionParser(), 102),
	)...),
	parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
		util.Prioritized(extension.NewTableParagraphTransformer(), 200),
	)...),
	parser.WithInlineParsers(
		util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(rationed{parser.NewLinkParser()}, 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewRawHTMLParser(), 400),
		util.Prioritized(rationed{parser.NewEmphasisParser()}, 500),
		util.Prioritized(rationed{extension.NewStrikethroughParser()}, 500),
	),
)

// rationed takes the brackets and stars of a paragraph past its first maxMarks for text.
type rationed struct{ parser.InlineParser }

// A ration counts the marks of the block being parsed.
type ration struct {
	block ast.Node
	marks int
}

var rationKey = parser.NewContextKey()

func (p rationed) Parse(block ast.Node, source text.Reader, state parser.Context) ast.Node {
	r := state.ComputeIfAbsent(rationKey, func() any { return new(ration) }).(*ration)
	if r.block != block {
		*r = ration{block: block}
	}
	if r.marks++; r.marks > maxMarks {
		return nil
	}
	return p.InlineParser.Parse(block, source, state)
}

func (p rationed) CloseBlock(block ast.Node, source text.Reader, state parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, source, state)
	}
}
