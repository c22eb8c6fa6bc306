package html

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
)

// maxIndent bounds the Markdown that deep nesting adds to every line.
const maxIndent = 40

// A writer flattens a page's content into blocks.
type writer struct {
	doc     *Document
	cost    *budget.Page
	resolve func(href string) string
	seen    map[string]bool // the ids so far, since a browser ignores a repeated one

	line      // the block being written
	inContent bool
	slot      uint64
	indent    string // opens each line of Markdown
	marker    string // replaces indent on the next block: a list item's bullet
	tight     bool   // the next block follows the last directly
	oneLine   bool   // inside a row, heading or term, where blocks run together
	waiting   []waitingID
}

// A waitingID is an id that no text has followed yet. If a heading comes next, the id leads to it.
type waitingID struct {
	id      string
	element *html.Node
}

func (w *writer) write(content *html.Node) {
	w.noteID(content)
	w.children(content)
	w.endBlock()
}

func (w *writer) children(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			w.words(child.Data)
		case child.Type != html.ElementNode:
		case isBoilerplate(child, w.inContent):
			if child.DataAtom == atom.A {
				w.noteID(child)
			} else if isBlock(child.DataAtom) && len(w.doc.blocks) > 0 {
				w.waiting = w.waiting[:0] // These ids lead to the boilerplate, so no section gets them.
			}
		case !isBlock(child.DataAtom):
			w.noteID(child)
			w.inline(child)
		case w.oneLine:
			w.noteID(child)
			w.blockInLine(child)
		default:
			w.block(child)
		}
	}
}

func (w *writer) noteID(n *html.Node) {
	id := attr(n, "id")
	if n.DataAtom == atom.A {
		id = cmp.Or(id, attr(n, "name"))
	}
	if id != "" && !w.seen[id] {
		w.seen[id] = true
		w.waiting = append(w.waiting, waitingID{id, n})
	}
}

// takeIDs gives the block being written the ids that have been waiting for text.
func (w *writer) takeIDs() {
	for _, waiting := range w.waiting {
		w.ids = append(w.ids, waiting.id)
	}
	w.waiting = w.waiting[:0]
}

func (w *writer) block(n *html.Node) {
	w.endBlock()
	w.noteID(n)
	start, slot, indent, inContent := len(w.doc.blocks), w.slot, w.indent, w.inContent
	w.slot = slot*31 + templateName(n)

	switch n.DataAtom {
	case atom.Pre:
		w.code(n)
	case atom.Tr:
		w.row(n)
	case atom.Li:
		w.item(n)
	case atom.Dt, atom.Summary:
		w.definedTerm(n)
	case atom.Blockquote:
		w.nest("> ", "> ")
		w.children(n)
	case atom.Article, atom.Section:
		w.inContent = true
		w.children(n)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n)
	default:
		w.children(n)
	}

	w.endBlock()
	if w.indent != indent {
		w.marker, w.tight, w.opensItem = "", false, false
	}
	w.slot, w.indent, w.inContent = slot, indent, inContent
	if end := len(w.doc.blocks); end > start+1 {
		w.doc.regions = append(w.doc.regions, region{start, end})
	}
}

// templateName hashes what a template would call an element. The classes of
// lists and of the body are left out, as they tell which page is open.
func templateName(n *html.Node) uint64 {
	name := uint64(n.DataAtom)
	if n.DataAtom != atom.Li && n.DataAtom != atom.Ul && n.DataAtom != atom.Body && !isHeading(n) {
		class, _, _ := strings.Cut(attr(n, "class"), " ")
		name += xxhash.Sum64String(cmp.Or(class, attr(n, "id")))
	}
	return name
}

func (w *writer) endBlock() {
	if len(w.out.Text) == 0 {
		w.markdown = w.markdown[:0]
		return
	}
	b := w.take()
	if w.indent != "" {
		w.cost.Use(textCopies * len(w.indent) * strings.Count(b.markdown, "\n"))
		b.markdown = cmp.Or(w.marker, w.indent) + strings.ReplaceAll(b.markdown, "\n", "\n"+w.indent)
	}
	w.cost.Keep(blockBytes + len(b.text) + len(b.markdown))
	b.slot, b.fingerprint, b.tight = w.slot, w.slot*31+xxhash.Sum64String(b.text), w.tight
	w.marker, w.tight = "", false
	n := len(w.doc.blocks)
	w.doc.blocks, w.doc.regions = append(w.doc.blocks, b), append(w.doc.regions, region{n, n + 1})
}

func (w *writer) nest(first, rest string) {
	if len(w.indent) < maxIndent {
		w.marker, w.indent = cmp.Or(w.marker, w.indent)+first, w.indent+rest
	}
}

func (w *writer) item(n *html.Node) {
	if n.Parent.DataAtom == atom.Ol {
		w.nest("1. ", "   ")
	} else {
		w.nest("- ", "  ")
	}
	w.tight, w.opensItem = previousElement(n) != nil, true
	w.children(n)
}

func (w *writer) inOneLine(n *html.Node) {
	w.oneLine = true
	w.children(n)
	w.oneLine = false
}

// blockInLine writes a block as part of the line that holds it.
func (w *writer) blockInLine(n *html.Node) {
	w.words(" ")
	if w.inFirstCell && !w.inTerm {
		w.opensItem, w.termStart = true, len(w.out.Text)
	}
	w.children(n)
	if len(w.out.Text) > 0 {
		w.endTerm()
	}
	w.words(" ")
}

func (w *writer) definedTerm(n *html.Node) {
	w.inTerm, w.inCode = true, true
	w.inOneLine(n)
	w.endTerm()
	w.inCode = false
	if len(w.out.Text) > 0 {
		w.markdown = slices.Concat([]byte("**"), escaped(bytes.TrimSpace(w.out.Text)), []byte("**"))
	}
}

func (w *writer) row(n *html.Node) {
	if isLayout(n) {
		w.children(n)
		return
	}
	cells := 0
	w.markdown, w.inRow = append(w.markdown, "| "...), true
	for cell := range n.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		cells++
		if cells > 1 {
			w.endCell()
		}
		w.noteID(cell)
		w.inFirstCell = cells == 1 && !isHeaderRow(n)
		w.inTerm, w.opensItem = w.inFirstCell, false
		w.inOneLine(cell)
		w.endTerm()
	}
	w.markdown = append(bytes.TrimRight(w.markdown, " "), " |"...)
	w.inRow, w.inFirstCell = false, false
	if previousElement(n) == nil && !hasRowsBefore(n.Parent) {
		w.markdown = append(w.markdown, "\n|"+strings.Repeat(" --- |", cells)...)
	} else {
		w.tight = true
	}
}

func isHeaderRow(row *html.Node) bool {
	for cell := range row.ChildNodes() {
		if cell.DataAtom == atom.Td {
			return row.Parent.DataAtom == atom.Thead
		}
	}
	return true
}

func hasRowsBefore(group *html.Node) bool {
	before := previousElement(group)
	return before != nil && (before.DataAtom == atom.Thead || before.DataAtom == atom.Tbody)
}

func previousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

func (w *writer) code(pre *html.Node) {
	w.verbatim(pre)
	w.out.Text = bytes.TrimLeft(bytes.TrimRight(w.out.Text, " \t\n"), "\n")
	if len(w.out.Text) == 0 {
		return
	}
	w.takeIDs()
	w.plain += len(w.out.Text)
	fence := docs.Fence(w.out.Text, 3)
	w.markdown = append(append(append(w.markdown, fence+codeLanguage(pre)+"\n"...), w.out.Text...), "\n"+fence...)
}

// verbatim writes the text of code. Highlighters end its lines with a break, or put each in a div.
func (w *writer) verbatim(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			w.out.Text = append(w.out.Text, child.Data...)
		case child.DataAtom == atom.Br:
			w.out.Text = append(w.out.Text, '\n')
		case child.Type == html.ElementNode && !isBoilerplate(child, true):
			w.verbatim(child)
			if child.DataAtom == atom.Div && !bytes.HasSuffix(w.out.Text, []byte("\n")) {
				w.out.Text = append(w.out.Text, '\n')
			}
		}
	}
}

func (w *writer) heading(n *html.Node) {
	// Ids from before the element that opens with the heading lie in the section above.
	own := slices.IndexFunc(w.waiting, func(id waitingID) bool { return id.element != n && contains(id.element, n) })
	if own > 0 && len(w.doc.blocks) > 0 {
		above := &w.doc.blocks[len(w.doc.blocks)-1]
		for _, waiting := range w.waiting[:own] {
			above.ids = append(above.ids, waiting.id)
		}
		w.waiting = w.waiting[own:]
	}
	var enclosing string
	for _, waiting := range w.waiting {
		if contains(waiting.element, n) {
			enclosing = waiting.id
		}
	}
	w.inOneLine(n)
	w.takeIDs()
	if len(w.out.Text) == 0 {
		return
	}
	w.level = headingLevel(n)
	for _, id := range [...]string{attr(n, "id"), permalink(n), enclosing} {
		if w.anchor == "" && slices.Contains(w.ids, id) {
			w.anchor = id
		}
	}
	if w.anchor == "" && len(w.ids) > 0 {
		w.anchor = w.ids[len(w.ids)-1]
	}
}

// permalink returns the id by which a heading links to itself.
func permalink(heading *html.Node) string {
	for n := range heading.Descendants() {
		if n.DataAtom == atom.A && isPermalink(n) {
			return attr(n, "href")[1:]
		}
	}
	return ""
}
