package datatree

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dowser-search/dowser/internal/docs"
)

// ParseJSON reads a JSON document. The caller fills in the problem's Where.
func ParseJSON(text string) (*Node, *docs.Problem) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := jsonReader{decoder: decoder, text: text, line: 1}
	root, err := r.value()
	if _, atEnd := decoder.ReadToken(); err != nil || !errors.Is(atEnd, io.EOF) {
		// Front matter is decoded by encoding/json, so its words describe all broken JSON.
		return nil, JSONProblem(text, json.Unmarshal([]byte(text), new(json.RawMessage)))
	}
	return root, nil
}

// JSONProblem describes an error from decoding text, with its line. It returns nil if err is nil.
func JSONProblem(text string, err error) *docs.Problem {
	if err == nil {
		return nil
	}
	syntax := &json.SyntaxError{Offset: int64(len(text))}
	errors.As(err, &syntax)
	return &docs.Problem{Line: 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), Reason: err.Error()}
}

type jsonReader struct {
	decoder *jsontext.Decoder
	text    string
	// offset is where the last token ended, and line is the line that it is on.
	offset, line int
}

// token reads the next token. It returns a scalar's text as a part of r.text where it can, which saves a copy.
func (r *jsonReader) token() (jsontext.Kind, string, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return 0, "", err
	}
	consumed := r.text[r.offset:r.decoder.InputOffset()]
	r.offset += len(consumed)
	r.line += strings.Count(consumed, "\n")
	written := strings.TrimLeft(consumed, " \t\r\n,:")
	switch kind := token.Kind(); {
	case kind == '"' && strings.Contains(written, `\`):
		return kind, token.String(), nil
	case kind == '"':
		return kind, written[1 : len(written)-1], nil
	case kind == '0' || kind == 't' || kind == 'f':
		return kind, written, nil
	default:
		return kind, "", nil
	}
}

func (r *jsonReader) value() (*Node, error) {
	kind, text, err := r.token()
	node := &Node{text: text, line: int32(r.line), isList: kind == '['}
	if kind != '[' && kind != '{' {
		return node, err
	}
	for r.decoder.PeekKind() != ']' && r.decoder.PeekKind() != '}' {
		if err := r.member(node); err != nil {
			return nil, err
		}
	}
	_, _, err = r.token()
	return node, err
}

func (r *jsonReader) member(parent *Node) error {
	if parent.isList {
		item, err := r.value()
		parent.push(item)
		return err
	}
	_, key, err := r.token()
	if err != nil {
		return err
	}
	value, err := r.value()
	parent.add(key, value)
	return err
}
