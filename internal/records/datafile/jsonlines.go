package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// isLines reports whether a .jsonl file really has a row on each line. Some hold a list or
// indented objects, and there a line may be a whole object and yet only a part of a row.
func isLines(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	return head[0] != '[' && string(bytes.TrimSpace(first)) != "{"
}

// readLines reads each line on its own, so that a line that is not JSON is only a bad row.
func (j *jsonReader) readLines() error {
	for {
		line, err := j.input.lineAt(j.input.offset)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		end := j.input.offset + int64(len(line))
		raw := jsontext.Value(bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark))))
		switch {
		case len(raw) == 0:
		case raw.IsValid(jsonOptions):
			err = j.deliver(j.fillRow(raw, end))
		case !hasLineEnd(line):
			err = j.input.inRow(errCutJSON)
		default:
			err = j.deliver(j.explainLine(raw, end))
		}
		if err != nil {
			return err
		}
		j.input.advance(end)
	}
}

// explainLine says why the current line is not valid JSON.
func (j *jsonReader) explainLine(raw []byte, end int64) error {
	if err := j.input.check(end); err != nil {
		return err
	}
	_, err := jsontext.NewDecoder(bytes.NewReader(raw), jsonOptions).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return j.input.inRow(fmt.Errorf("this is not valid JSON: %w", syntax.Err))
	}
	return j.input.inRow(errors.New("the line goes on after its JSON: write one object a line, with no comma after it"))
}
