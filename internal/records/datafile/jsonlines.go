package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// isLines tells JSON Lines from a list or from indented objects under that name.
// A line of those is no row, even where it holds a whole object.
func isLines(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	return head[0] != '[' && string(bytes.TrimSpace(first)) != "{"
}

// readLines reads each line on its own, so that one which is not JSON costs no other.
func (j *jsonReader) readLines() error {
	for {
		line, err := j.lineAt(j.offset)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		end := j.offset + int64(len(line))
		raw := jsontext.Value(bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark))))
		switch {
		case len(raw) == 0:
		case raw.IsValid(jsonOptions):
			err = j.deliver(j.fillRow(raw, end))
		case !hasLineEnd(line):
			err = j.inRow(errCutJSON)
		default:
			err = j.deliver(j.explainLine(raw, end))
		}
		if err != nil {
			return err
		}
		j.advance(end)
	}
}

// explainLine says why the current line is not valid JSON.
func (j *jsonReader) explainLine(raw []byte, end int64) error {
	if err := j.check(end); err != nil {
		return err
	}
	_, err := jsontext.NewDecoder(bytes.NewReader(raw), jsonOptions).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return j.inRow(fmt.Errorf("this is not valid JSON: %w", syntax.Err))
	}
	return j.inRow(errors.New("the line goes on after its JSON: write one object a line, with no comma after it"))
}
