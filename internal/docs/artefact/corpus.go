package artefact

import (
	"encoding/binary"
	"math"

	"github.com/dowser-search/dowser/internal/docs"
)

// A corpus is all that an index is built from. It is stored field by field: a
// number as a varint, a string or a list as its length and then its contents.
type corpus struct {
	pages    []docs.Page
	synonyms [][]string
}

// A codec either writes a corpus or reads one. The same methods do both, so that the two cannot
// disagree, and the order of their calls defines the format.
type codec struct {
	reading bool
	out     []byte // what has been written
	in      string // what is left to read
	failed  bool
}

func (c *codec) corpus(all *corpus) {
	list(c, &all.pages, 7, (*codec).page)
	list(c, &all.synonyms, 1, (*codec).strings)
}

func (c *codec) page(p *docs.Page) {
	c.string(&p.URL)
	c.string(&p.Path)
	c.string(&p.Title)
	c.string(&p.Version)
	c.string(&p.Language)
	c.strings(&p.Keywords)
	list(c, &p.Sections, 8, (*codec).section)
}

func (c *codec) section(s *docs.Section) {
	c.string(&s.Heading)
	c.number(&s.Level)
	c.string(&s.Anchor)
	c.strings(&s.Aliases)
	c.string(&s.Text)
	c.string(&s.Markdown)
	c.strings(&s.Terms)
	list(c, &s.Links, 2, (*codec).link)
}

func (c *codec) link(l *docs.Link) {
	c.string(&l.Text)
	c.string(&l.URL)
}

func (all corpus) encode() []byte {
	var c codec
	c.corpus(&all)
	return c.out
}

// decodeCorpus returns a corpus whose strings are substrings of encoded.
func decodeCorpus(encoded string) (all corpus, ok bool) {
	c := codec{reading: true, in: encoded}
	c.corpus(&all)
	return all, !c.failed && c.in == ""
}

// fail drops the rest of the input, so that every later read fails at once.
func (c *codec) fail() { c.failed, c.in = true, "" }

func (c *codec) number(n *int) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen32)]))
	if size <= 0 || value > math.MaxInt32 {
		c.fail()
		return
	}
	*n, c.in = int(value), c.in[size:]
}

func (c *codec) string(s *string) {
	n := len(*s)
	c.number(&n)
	switch {
	case !c.reading:
		c.out = append(c.out, *s...)
	case n > len(c.in):
		c.fail()
	default:
		*s, c.in = c.in[:n], c.in[n:]
	}
}

func (c *codec) strings(all *[]string) { list(c, all, 1, (*codec).string) }

// list writes or reads a list. minItemBytes is the size of an empty item, which is one byte for
// each of its fields. It keeps a false length from allocating much more memory than the input
// takes.
func list[T any](c *codec, items *[]T, minItemBytes int, item func(*codec, *T)) {
	n := len(*items)
	c.number(&n)
	if c.reading && n > 0 {
		if n > len(c.in)/minItemBytes {
			c.fail()
			return
		}
		*items = make([]T, n)
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}
