package demo

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"

	"github.com/dowser-search/dowser/internal/docs/generator"
)

// toHTML renders a page with the heading ids that search results link to. Raw HTML is left out.
func toHTML(markdown string) (template.HTML, error) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	ids := parser.NewContext(parser.WithIDs(headingIDs{new(generator.Site).Anchors()}))
	var html strings.Builder
	err := renderer.Convert([]byte(markdown), &html, parser.WithContext(ids))
	return template.HTML(html.String()), err
}

type headingIDs struct{ anchors *generator.Anchors }

func (h headingIDs) Generate(heading []byte, _ ast.NodeKind) []byte {
	return []byte(h.anchors.Next(string(heading)))
}

func (h headingIDs) Put(id []byte) { h.anchors.Reserve(string(id)) }
