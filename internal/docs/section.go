package docs

import "bytes"

// maxTerm is the length in bytes past which a phrase is taken for a sentence, and not for a term. It is a judgement.
const maxTerm = 100

// SectionBuilder collects the plain text, terms and links of a section, or of
// a part of one. The readers of Markdown and HTML each walk their own syntax
// and write here, so that the same content is searched alike in both formats.
//
// To mark a term or a link, note len(Text), write its words, and pass that
// offset to AddTerm or AddLink. Code is appended to Text as it is.
type SectionBuilder struct {
	Text  []byte
	Terms []string
	Links []Link
}

// Take returns what was written, and leaves the builder empty.
func (b *SectionBuilder) Take() Section {
	section := Section{Text: string(bytes.TrimRight(b.Text, " \t\n")), Terms: b.Terms, Links: b.Links}
	*b = SectionBuilder{Text: b.Text[:0]}
	return section
}

// Words writes running text, in which each run of white space becomes one
// space. It returns the bytes that it added to Text.
func (b *SectionBuilder) Words(words []byte) (added []byte) {
	text, start := b.Text, len(b.Text)
	afterSpace := b.atLineStart() || text[start-1] == ' '
	for i := 0; i < len(words); i++ {
		c := words[i]
		if c == noBreakSpace[0] && i+1 < len(words) && words[i+1] == noBreakSpace[1] {
			c, i = ' ', i+1
		}
		if c > ' ' {
			text, afterSpace = append(text, c), false
		} else if !afterSpace {
			text, afterSpace = append(text, ' '), true
		}
	}
	b.Text = text
	return text[start:]
}

const noBreakSpace = "\u00a0"

func (b *SectionBuilder) atLineStart() bool { return len(b.Text) == 0 || b.Text[len(b.Text)-1] == '\n' }

// EndCell separates a table's cell from the next one in its row.
func (b *SectionBuilder) EndCell() {
	if !b.atLineStart() {
		b.Text = append(bytes.TrimRight(b.Text, " "), " | "...)
	}
}

// EndLine ends a block, a list item or a row. It never makes an empty line.
func (b *SectionBuilder) EndLine() {
	if !b.atLineStart() {
		b.Text = append(bytes.TrimRight(b.Text, " "), '\n')
	}
}

// Since returns the text from an offset on, without the white space around it.
func (b *SectionBuilder) Since(start int) []byte {
	return bytes.TrimSpace(b.Text[min(start, len(b.Text)):])
}

// AddTerm notes the text from an offset on as a name that the section defines.
// It leaves out parameters and a closing colon, so "fetch(url):" gives "fetch".
func (b *SectionBuilder) AddTerm(start int) {
	name := b.Since(start)
	if open := bytes.IndexByte(name[:min(len(name), maxTerm+1)], '('); open > 0 {
		name = name[:open]
	}
	name = bytes.TrimRight(name, ": ")
	if len(name) > 0 && len(name) <= maxTerm {
		b.Terms = append(b.Terms, oneLineOf(name))
	}
}

// AddLink notes the text from an offset on as a link to url. It returns that
// text, or nothing if there is no link because the text or the URL is empty.
func (b *SectionBuilder) AddLink(start int, url string) (text string) {
	label := b.Since(start)
	if len(label) == 0 || url == "" {
		return ""
	}
	text = oneLineOf(label)
	b.Links = append(b.Links, Link{Text: text, URL: url})
	return text
}

// oneLineOf spares OneLine's second copy for text that Words has written on one line.
func oneLineOf(text []byte) string {
	if bytes.IndexByte(text, '\n') < 0 {
		return string(text)
	}
	return OneLine(string(text))
}
