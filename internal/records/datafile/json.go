package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dowser-search/dowser/internal/table"
)

// ErrEmptyJSON is for a file that holds no JSON at all, which is what a failed export leaves.
var ErrEmptyJSON = errors.New("the file is empty: write [] for no records")

// jsonReader takes rows that follow one another, a list of rows, or an object
// that holds one such list, as an API's reply does.
type jsonReader struct {
	*reader
	decoder *jsontext.Decoder
	// seen marks the columns that some row has had.
	seen []bool
}

func (r *reader) readJSON(format Format) (absent []string, err error) {
	j := &jsonReader{reader: r, decoder: newJSONDecoder(r.tape), seen: make([]bool, len(r.row))}
	if len(bytes.TrimSpace(r.head)) == 0 {
		return nil, &Error{r.name, 1, ErrEmptyJSON}
	}
	if format == JSON && j.isWrapped() {
		err = j.readWrapped()
	} else {
		err = j.readAll()
	}
	if err != nil {
		return nil, j.explain(err)
	}
	return j.absentColumns()
}

// newJSONDecoder leaves two checks to those who can say more: the tape has the encoding's, table.Pick that of names.
func newJSONDecoder(text io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(text, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// isWrapped reports whether the file starts with an object that has no id, and so is no row.
func (j *jsonReader) isWrapped() bool {
	head := bytes.TrimSpace(j.head)
	if head[0] != '{' {
		return false
	}
	var id [1]table.Value
	err := table.Pick(table.Value{Kind: table.Object, Text: string(head)}, j.mapper.Columns[:1], id[:])
	return err == nil && id[0].Kind == table.Absent
}

func (j *jsonReader) readAll() error {
	for {
		var err error
		if j.decoder.PeekKind() == '[' {
			_, _, err = j.readList(true)
		} else {
			err = j.readRow()
		}
		if err == io.EOF { //nolint:errorlint // only a bare EOF is the end of the input
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// readList counts a list's items. Unless it must hold rows, one that starts with anything else is passed over.
func (j *jsonReader) readList(mustHoldRows bool) (items int, holdsRows bool, err error) {
	if _, err := j.decoder.ReadToken(); err != nil {
		return 0, false, err
	}
	holdsRows = mustHoldRows || j.decoder.PeekKind() == '{'
	for ; err == nil && j.decoder.PeekKind() != ']'; items++ {
		if holdsRows {
			err = j.readRow()
		} else {
			_, err = j.readValue()
		}
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return items, holdsRows, err
}

// wrapper is what has been seen of an object around the rows.
type wrapper struct {
	rowsUnder string
	// An empty list means no rows, unless another list might hold them in a form that is not read.
	emptyList, otherList bool
}

func (j *jsonReader) readWrapped() error {
	var w wrapper
	_, err := j.decoder.ReadToken()
	for err == nil && j.decoder.PeekKind() != '}' {
		err = j.readMember(&w)
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	if err != nil {
		return err
	}
	found := w.rowsUnder != "" || w.emptyList && !w.otherList
	if _, err := j.readValue(); !found || err != io.EOF { //nolint:errorlint // only a bare EOF is the end of the input
		return &Error{j.name, 1, fmt.Errorf("the object has neither the column %q nor a list of rows", j.mapper.Columns[0])}
	}
	return nil
}

func (j *jsonReader) readMember(w *wrapper) error {
	raw, err := j.readValue()
	if err != nil {
		return err
	}
	name := string(raw)
	if j.decoder.PeekKind() != '[' {
		raw, err := j.readValue()
		w.otherList = w.otherList || raw.Kind() == '{' && bytes.ContainsRune(raw, '[')
		return err
	}
	items, holdsRows, err := j.readList(false)
	switch {
	case holdsRows && w.rowsUnder != "":
		return j.inRow(fmt.Errorf("both %.60s and %.60s hold rows: give each category a file of its own", w.rowsUnder, name))
	case holdsRows:
		w.rowsUnder = name
	case items == 0:
		w.emptyList = true
	default:
		w.otherList = true
	}
	return err
}

// readValue makes the next value the tape's current row.
func (j *jsonReader) readValue() (jsontext.Value, error) {
	j.advance(j.decoder.InputOffset())
	raw, err := j.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	end := j.decoder.InputOffset()
	j.advance(end - int64(len(raw)))
	return raw, j.check(end)
}

func (j *jsonReader) readRow() error {
	raw, err := j.readValue()
	if err != nil {
		return err
	}
	if raw.Kind() != '{' {
		return j.inRow(table.ErrNotObject)
	}
	if err := table.Pick(table.Value{Kind: table.Object, Text: string(raw)}, j.mapper.Columns, j.row); err != nil {
		return j.inRow(err)
	}
	for i, value := range j.row {
		j.seen[i] = j.seen[i] || value.Kind != table.Absent
	}
	return j.deliver()
}

// explain places a syntax error on its line.
func (j *jsonReader) explain(err error) error {
	if placed, ok := errors.AsType[*Error](err); ok {
		return placed
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	line, _, _ := bytes.Cut(j.kept[j.start+len(j.upTo(syntax.ByteOffset)):], []byte("\n"))
	switch {
	case firstNonText(line) == 0:
		return j.at(syntax.ByteOffset, errNotText(line[0]))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return j.inRow(errors.New("the file ends in the middle of its JSON"))
	}
	return j.at(syntax.ByteOffset, fmt.Errorf("this is not valid JSON: %w", syntax.Err))
}

// absentColumns lets rows leave out any column but the id, and the whole file any but the title and the scope.
func (j *jsonReader) absentColumns() (absent []string, err error) {
	if anyRow := j.seen[0]; !anyRow {
		return nil, nil
	}
	for i, column := range j.mapper.Columns {
		if j.seen[i] {
			continue
		}
		if j.mapper.Roles[i]&(table.RoleTitle|table.RoleScope) != 0 {
			return nil, &Error{j.name, 1, fmt.Errorf("no row has the column %q", column)}
		}
		absent = append(absent, column)
	}
	return absent, nil
}
