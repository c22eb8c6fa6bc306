package html

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/dowser-search/dowser/internal/docs/budget"
)

// The limits are judgements, set far above real pages.
const (
	maxSize       = 16 << 20
	maxAttributes = 1000 // of one tag
	// maxRootTags bounds the html and body tags, each of which is merged with all before it.
	maxRootTags = 16

	// These estimate the memory that the parser takes for a node and for an attribute.
	nodeBytes, attributeBytes = 170, 70
	// textCopies is how many times over a page's text is in memory while it is read.
	textCopies = 5
)

var (
	errTooLarge   = fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	errAttributes = fmt.Errorf("a tag has over %d attributes", maxAttributes)
)

func parseTree(data []byte, contentType string, cost *budget.Page) (*html.Node, error) {
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	cost.Use(textCopies * len(data))
	text, err := decode(data, contentType)
	if err != nil {
		return nil, fmt.Errorf("reading HTML: %w", err)
	}
	s := prefilter{cost: cost, tokens: html.NewTokenizer(text), passed: make([]byte, 0, len(data))}
	s.open.identical = map[uint64]int{}
	if err := s.run(); err != nil {
		return nil, err
	}
	root, err := html.Parse(bytes.NewReader(s.passed))
	if err != nil {
		return nil, fmt.Errorf("reading HTML: %w", err)
	}
	return root, nil
}

func decode(data []byte, contentType string) (io.Reader, error) {
	// Left to itself, charset takes an unlabelled page for Windows-1252 unless its first kilobyte shows otherwise.
	if utf8.Valid(data) {
		return bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))), nil
	}
	decoded, err := charset.NewReader(bytes.NewReader(data), contentType)
	if err != nil {
		return nil, err
	}
	// A page that charset guesses to be UTF-8 comes through unchecked.
	return transform.NewReader(decoded, runes.ReplaceIllFormed()), nil
}

// A prefilter charges a page's nodes to its budget before the parser makes them,
// since the parser cannot be stopped, or asked how many it has made.
//
// What counts as a tag depends on the parser's state, so the prefilter passes on
// no "<" but those of the tags that it has counted. It drops comments, scripts
// and styles, which nothing reads.
type prefilter struct {
	cost     *budget.Page
	tokens   *html.Tokenizer
	passed   []byte
	open     openElements
	rootTags int
}

func (s *prefilter) run() error {
	inScript := false
	for {
		s.tokens.AllowCDATA(s.open.foreign > 0)
		kind := s.tokens.Next()
		raw := s.tokens.Raw()
		switch kind {
		case html.ErrorToken:
			if err := s.tokens.Err(); !errors.Is(err, io.EOF) {
				return fmt.Errorf("reading HTML: %w", err)
			}
			return nil
		case html.TextToken:
			if !inScript {
				s.cost.UseNodes(1, nodeBytes)
				s.pass(raw)
			}
		case html.DoctypeToken:
			s.passTag(raw)
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			tag := s.tag(kind, raw)
			inScript = kind != html.EndTagToken && s.open.foreign == 0 && (tag == atom.Script || tag == atom.Style)
		}
	}
}

func (s *prefilter) tag(kind html.TokenType, raw []byte) atom.Atom {
	start := len(s.passed)
	s.passTag(raw) // first, because reading the attributes overwrites raw
	name, hasMore := s.tokens.TagName()
	e := element{tag: atom.Lookup(name), tagHash: xxhash.Sum64(s.passed[start:])}
	for ; hasMore; e.attributes++ {
		if e.attributes == maxAttributes {
			s.cost.Refuse(errAttributes)
		}
		_, _, hasMore = s.tokens.TagAttr()
	}
	var made nodeCount
	switch {
	case kind == html.EndTagToken:
		made = s.open.end(e.tag)
	case e.tag == atom.Html || e.tag == atom.Body:
		s.rootTags++
		if s.rootTags > maxRootTags {
			s.passed = s.passed[:start]
		}
		made = e.nodeCount()
	default:
		made = s.open.start(e, kind == html.SelfClosingTagToken)
	}
	if s.open.foreign > 0 {
		s.tokens.NextIsNotRawText()
	}
	s.cost.UseNodes(made.nodes, made.nodes*nodeBytes+made.attributes*attributeBytes)
	return e.tag
}

func (s *prefilter) passTag(raw []byte) {
	s.passed = append(s.passed, '<')
	s.pass(raw[1:])
}

func (s *prefilter) pass(text []byte) {
	for {
		before, after, found := bytes.Cut(text, []byte("<"))
		s.passed = append(s.passed, before...)
		if !found {
			return
		}
		s.cost.Use(textCopies * len("&lt;"))
		s.passed, text = append(s.passed, "&lt;"...), after
	}
}
