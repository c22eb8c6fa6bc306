package html

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/dowser-search/dowser/internal/docs"
)

// A line is a block that is being written, as plain text and as Markdown.
type line struct {
	out           docs.SectionBuilder
	markdown      []byte
	level         int
	anchor        string
	ids           []string
	plain, linked int

	inLink, inCode, inRow, inFirstCell bool
	// inTerm is set while the text from termStart on names what the block defines.
	inTerm    bool
	termStart int
	// opensItem is set until a list item, or a paragraph of a first cell, has text: code or bold text there is a term.
	opensItem bool
}

func (l *line) take() block {
	content := l.out.Take()
	b := block{
		text: content.Text, markdown: string(bytes.TrimRight(l.markdown, " \n")),
		level: l.level, anchor: l.anchor, ids: l.ids, terms: content.Terms, links: content.Links, plain: l.plain, linked: l.linked,
	}
	*l = line{out: l.out, markdown: l.markdown[:0], inLink: l.inLink, inCode: l.inCode}
	return b
}

func (l *line) endTerm() {
	if l.inTerm {
		l.out.AddTerm(l.termStart)
	}
	l.inTerm = false
}

func (l *line) endCell() {
	l.markdown = append(bytes.TrimRight(l.markdown, " "), " | "...)
	l.out.EndCell()
}

// words writes running text, both plain and as Markdown.
func (w *writer) words(s string) {
	added, letters := w.out.Words([]byte(s)), 0
	for _, c := range added {
		if c >= '0' && c != '|' && c != '>' {
			letters++
		}
	}
	if len(added) > 1 || len(added) == 1 && added[0] != ' ' {
		w.takeIDs()
		w.opensItem = false
	}
	if w.inLink {
		w.linked += letters
	} else {
		w.plain += letters
	}
	if !w.inCode {
		added = escaped(added)
	}
	if w.inRow && bytes.IndexByte(added, '|') >= 0 {
		added = bytes.ReplaceAll(added, []byte("|"), []byte(`\|`))
	}
	w.markdown = append(w.markdown, added...)
}

// escaped keeps text from being read as a tag or as emphasis.
func escaped(text []byte) []byte {
	for _, special := range [...]byte{'\\', '<', '*'} {
		if bytes.IndexByte(text, special) >= 0 {
			text = bytes.ReplaceAll(text, []byte{special}, []byte{'\\', special})
		}
	}
	return text
}

func (w *writer) inline(n *html.Node) {
	switch n.DataAtom {
	case atom.Br:
		if w.inTerm {
			w.out.AddTerm(w.termStart)
			w.termStart = len(w.out.Text)
		}
		if w.oneLine {
			w.words(" ")
		} else if len(w.out.Text) > 0 {
			w.out.EndLine()
			w.markdown = append(w.markdown, "  \n"...)
		}
	case atom.A:
		w.link(n)
	case atom.Code, atom.Tt, atom.Kbd, atom.Samp:
		w.styled(n, "`")
	case atom.Strong, atom.B:
		w.styled(n, "**")
	case atom.Em, atom.I:
		w.styled(n, "*")
	default:
		w.children(n)
	}
}

// A mark is where an inline element began.
type mark struct{ blocks, text, markdown int }

func (w *writer) mark() mark { return mark{len(w.doc.blocks), len(w.out.Text), len(w.markdown)} }

// since returns the text written after m, unless a block has ended in between.
func (w *writer) since(m mark) []byte {
	if m.blocks != len(w.doc.blocks) || m.text > len(w.out.Text) || m.markdown > len(w.markdown) {
		return nil
	}
	return w.out.Since(m.text)
}

// wrap puts the Markdown written after m between two delimiters, leaving its spaces outside them.
func (w *writer) wrap(m mark, before string, after ...string) {
	spaced := bytes.HasSuffix(w.markdown, []byte(" "))
	w.markdown = bytes.TrimRight(w.markdown, " ")
	inner := bytes.TrimLeft(w.markdown[min(m.markdown, len(w.markdown)):], " ")
	w.markdown = slices.Insert(w.markdown, len(w.markdown)-len(inner), []byte(before)...)
	for _, piece := range after {
		w.markdown = append(w.markdown, piece...)
	}
	if spaced {
		w.markdown = append(w.markdown, ' ')
	}
}

func (w *writer) styled(n *html.Node, delimiter string) {
	m, inCode, defines := w.mark(), w.inCode, w.opensItem && delimiter != "*"
	w.opensItem = w.opensItem && !defines
	w.inCode = inCode || delimiter == "`"
	w.children(n)
	w.inCode = inCode
	text := w.since(m)
	if len(text) == 0 {
		return
	}
	if defines {
		w.out.AddTerm(w.termStart)
	}
	switch {
	case inCode:
	case delimiter == "`" && bytes.IndexByte(text, '`') >= 0:
		fence := docs.Fence(text, 2)
		w.wrap(m, fence+" ", " "+fence)
	default:
		w.wrap(m, delimiter, delimiter)
	}
}

func (w *writer) link(n *html.Node) {
	target := w.resolve(attr(n, "href"))
	m, inLink := w.mark(), w.inLink
	w.inLink = inLink || hasAttr(n, "href")
	w.children(n)
	w.inLink = inLink
	if text := w.since(m); len(text) > 0 && target != "" {
		w.cost.Use(linkBytes + 2*len(text) + 3*len(target))
		w.out.AddLink(m.text, target)
		if !w.inCode {
			w.wrap(m, "[", "](", target, ")")
		}
	}
}
