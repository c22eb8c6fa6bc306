package html

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/dowser-search/dowser/internal/docs"
)

// A line is a block that is being written, as plain text and as Markdown.
type line struct {
	text, markdown []byte
	level          int
	anchor         string
	ids, terms     []string
	links          []docs.Link
	plain, linked  int

	inLink, inCode, inRow, inFirstCell bool
	// inTerm is set while the text from termStart on names what the block defines.
	inTerm    bool
	termStart int
	// opensItem is set until a list item, or a paragraph of a first cell, has text: code or bold text there is a term.
	opensItem bool
}

func (l *line) take() block {
	b := block{
		text: string(bytes.TrimRight(l.text, " \n")), markdown: string(bytes.TrimRight(l.markdown, " \n")),
		level: l.level, anchor: l.anchor, ids: l.ids, terms: l.terms, links: l.links, plain: l.plain, linked: l.linked,
	}
	*l = line{text: l.text[:0], markdown: l.markdown[:0], inLink: l.inLink, inCode: l.inCode}
	return b
}

func (l *line) endTerm() {
	if l.inTerm {
		l.addTerm()
	}
	l.inTerm = false
}

// addTerm notes the line so far as a defined name, without any parameters.
func (l *line) addTerm() {
	name := l.text[min(l.termStart, len(l.text)):]
	if open := bytes.IndexByte(name, '('); open > 0 {
		name = name[:open]
	}
	if name = bytes.TrimSuffix(bytes.TrimSpace(name), []byte(":")); len(name) > 0 && len(name) <= docs.MaxTerm {
		l.terms = append(l.terms, string(name))
	}
}

func (l *line) endCell() {
	l.markdown = append(bytes.TrimRight(l.markdown, " "), " | "...)
	if len(l.text) > 0 {
		l.text = append(bytes.TrimRight(l.text, " "), " | "...)
	}
}

// words writes running text, in which white space counts once.
func (w *writer) words(s string) {
	start, letters := len(w.text), 0
	text := w.text
	afterSpace := start == 0 || text[start-1] == ' ' || text[start-1] == '\n'
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == 0xc2 && strings.HasPrefix(s[i:], "\u00a0") {
			c, i = ' ', i+1
		}
		if c > ' ' {
			text, afterSpace = append(text, c), false
			if c >= '0' && c != '|' && c != '>' {
				letters++
			}
		} else if !afterSpace {
			text, afterSpace = append(text, ' '), true
		}
	}
	w.text = text
	added := text[start:]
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
			w.addTerm()
			w.termStart = len(w.text)
		}
		if w.oneLine {
			w.words(" ")
		} else if len(w.text) > 0 {
			w.text, w.markdown = append(bytes.TrimRight(w.text, " "), '\n'), append(w.markdown, "  \n"...)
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

func (w *writer) mark() mark { return mark{len(w.doc.blocks), len(w.text), len(w.markdown)} }

// since returns the text written after m, unless a block has ended in between.
func (w *writer) since(m mark) []byte {
	if m.blocks != len(w.doc.blocks) || m.text > len(w.text) || m.markdown > len(w.markdown) {
		return nil
	}
	return bytes.TrimSpace(w.text[m.text:])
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
		w.addTerm()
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
		w.links = append(w.links, docs.Link{Text: string(text), URL: target})
		if !w.inCode {
			w.wrap(m, "[", "](", target, ")")
		}
	}
}
