package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
)

// writer turns parsed Markdown into a section's plain text, terms, links and aliases.
type writer struct {
	source []byte
	cost   *budget.Page
	// onHeading takes the headings; where it is nil they are text.
	onHeading     func(*ast.Heading)
	inHeading     bool
	keepsEntities bool

	text    []byte
	section docs.Section
	// trailing counts the last aliases, which no text has followed yet.
	trailing int
	html     htmlState
}

// take returns what was written, and starts afresh.
func (w *writer) take() docs.Section {
	section := w.section
	section.Text = string(bytes.TrimSpace(w.text))
	w.section, w.text, w.trailing, w.html = docs.Section{}, w.text[:0], 0, htmlState{}
	return section
}

// takeTrailingAliases returns the ids that stand right above the next heading.
func (w *writer) takeTrailingAliases() []string {
	keep := len(w.section.Aliases) - w.trailing
	aliases := w.section.Aliases[keep:]
	w.section.Aliases = w.section.Aliases[:keep:keep]
	return aliases
}

func (w *writer) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.block(node)
		w.endLine()
	}
}

func (w *writer) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		if w.onHeading != nil {
			w.onHeading(node)
		} else {
			w.inlines(node)
		}
	case *ast.Paragraph, *ast.TextBlock:
		w.paragraph(node)
	case *ast.FencedCodeBlock:
		w.codeTitle(node)
		w.code(node)
	case *ast.CodeBlock:
		w.code(node)
	case *ast.HTMLBlock:
		raw := node.Lines().Value(w.source)
		if node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(w.source)...)
		}
		w.rawHTML(raw)
	case *extension.TableHeader, *extension.TableRow:
		w.row(node)
	case *extension.DefinitionTerm:
		start := len(w.text)
		w.inlines(node)
		w.term(start)
	default:
		w.blocks(node)
	}
}

// alert matches the line that opens a call-out, which is markup and not text.
var alert = regexp.MustCompile(`^\[![A-Za-z]+\][+-]? ?`)

func (w *writer) paragraph(node ast.Node) {
	start := len(w.text)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		isFirst := len(w.text) == start
		w.inline(child)
		if isFirst && definesName(child) {
			w.term(start)
		}
	}
	if bytes.HasPrefix(w.text[start:], []byte("[!")) {
		w.text = append(w.text[:start], w.text[start+len(alert.Find(w.text[start:])):]...)
	}
}

// definesName reports whether the node that opens a paragraph names what
// follows: code or bold text that opens a list item, or has a line to itself.
func definesName(node ast.Node) bool {
	name := node
	if link, ok := node.(*ast.Link); ok && link.ChildCount() == 1 {
		name = link.FirstChild()
	}
	emphasis, _ := name.(*ast.Emphasis)
	isBold := emphasis != nil && emphasis.Level == 2
	if !isBold && name.Kind() != ast.KindCodeSpan {
		return false
	}
	if isBold && name.HasChildren() && name.FirstChild().Kind() == ast.KindCodeSpan {
		return true
	}
	if block := node.Parent(); block.Parent().Kind() == ast.KindListItem && block.PreviousSibling() == nil {
		return true
	}
	next, _ := node.NextSibling().(*ast.Text)
	return node.NextSibling() == nil || next != nil && next.Segment.IsEmpty()
}

// term notes the text from start on as a name that the section defines.
func (w *writer) term(start int) {
	if len(w.text)-start > docs.MaxTerm {
		return
	}
	if term := strings.TrimRight(docs.OneLine(string(w.text[start:])), ": "); term != "" && !calloutKinds[strings.ToLower(term)] {
		w.section.Terms = append(w.section.Terms, term)
	}
}

func (w *writer) row(row ast.Node) {
	w.html.inCell = true
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		if cell != row.FirstChild() {
			w.endCell()
		}
		start := len(w.text)
		w.inlines(cell)
		if cell == row.FirstChild() && row.Kind() == extension.KindTableRow {
			w.term(start)
		}
	}
	w.html.inCell = false
}

// fenceTitle matches `title="app.js"` and VitePress's `[app.js]` after a fence's language.
var fenceTitle = regexp.MustCompile(`(?:title|filename)=["']([^"']+)|\[([^\]]+)\]`)

func (w *writer) codeTitle(node *ast.FencedCodeBlock) {
	if node.Info == nil {
		return
	}
	if title := fenceTitle.FindSubmatch(node.Info.Value(w.source)); title != nil {
		w.words(title[1])
		w.words(title[2])
		w.endLine()
	}
}

// codeMarker matches the comments that tell a highlighter what to do.
var codeMarker = regexp.MustCompile(`[ \t]*(?://|#|<!--|/\*) ?\[!code [^\]]*\](?: ?-->| ?\*/)?`)

func (w *writer) code(node ast.Node) {
	code := node.Lines().Value(w.source)
	if bytes.Contains(code, []byte("[!code ")) {
		code = codeMarker.ReplaceAll(code, nil)
	}
	w.text, w.trailing = append(w.text, code...), 0
}

func (w *writer) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.inline(node)
	}
}

func (w *writer) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		switch value := node.Value(w.source); {
		case node.IsRaw() && w.html.inCell:
			w.words(bytes.ReplaceAll(value, []byte(`\|`), []byte("|")))
		case node.IsRaw() || w.keepsEntities:
			w.words(value)
		default:
			w.words(unescape(value))
		}
		if node.HardLineBreak() {
			w.endLine()
		} else if node.SoftLineBreak() {
			w.words([]byte(" "))
		}
	case *ast.Link:
		start := len(w.text)
		w.inlines(node)
		if len(node.Destination) <= maxDestination {
			w.link(start, string(unescape(node.Destination)))
		}
	case *ast.AutoLink:
		w.words(node.Label(w.source))
	case *ast.RawHTML:
		w.rawHTML(node.Segments.Value(w.source))
	case *ast.Image:
	default:
		w.inlines(node)
	}
}

func (w *writer) link(start int, destination string) {
	if destination == "" {
		return
	}
	if label := docs.OneLine(string(w.text[min(start, len(w.text)):])); label != "" {
		w.cost.Use(len(label) + len(destination))
		w.section.Links = append(w.section.Links, docs.Link{Text: label, URL: destination})
	}
}

func unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') >= 0 {
		text = util.ResolveEntityNames(util.ResolveNumericReferences(text))
	}
	return util.UnescapePunctuations(text)
}

// words writes running text, in which white space counts once. A heading
// keeps its spaces, since each one is a hyphen in some generators' anchors.
func (w *writer) words(text []byte) {
	if w.html.hidden {
		return
	}
	for _, c := range text {
		if c != ' ' && c != '\n' && c != '\t' {
			w.text, w.trailing = append(w.text, c), 0
		} else if n := len(w.text); w.inHeading || n > 0 && w.text[n-1] != ' ' && w.text[n-1] != '\n' {
			w.text = append(w.text, ' ')
		}
	}
}

func (w *writer) endCell() {
	if !bytes.HasSuffix(w.text, []byte(" ")) {
		w.text = append(w.text, ' ')
	}
	w.text = append(w.text, "| "...)
}

// endLine ends a block. Inside a table's cell, the row's line goes on.
func (w *writer) endLine() {
	switch n := len(w.text); {
	case w.html.inCell:
		w.words([]byte(" "))
	case n > 0 && w.text[n-1] == ' ':
		w.text[n-1] = '\n'
	case n > 0 && w.text[n-1] != '\n':
		w.text = append(w.text, '\n')
	}
}
