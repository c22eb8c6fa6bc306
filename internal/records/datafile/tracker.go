package datafile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dowser-search/dowser/internal/records/mapping"
)

// Both sizes are a judgement.
const (
	// headSize is how much of a file is looked at to learn its layout, and the most that is read at a time.
	headSize = 64 << 10
	// maxKept is how far the end of a row is looked for, so that a row over mapping.MaxRow can be skipped.
	maxKept = 64 << 20
)

// byteOrderMark is dropped from a file's start by the decoder, but remains where files have been joined.
const byteOrderMark = "\uFEFF"

// errNotText explains the byte that firstNonText found.
func errNotText(found byte) error {
	reason := fmt.Sprintf("the byte 0x%X", found)
	if found == 0 {
		reason = "a NUL byte"
	}
	return fmt.Errorf(`this is not UTF-8 text, as it holds %s: save the file as UTF-8 (in Excel, as "CSV UTF-8")`, reason)
}

// rowTracker is an io.Reader that keeps the bytes of the row that its parser is on. That
// gives every format its line numbers, its check of the encoding and its limit on a row's size.
type rowTracker struct {
	name string
	text *bufio.Reader
	// head is the start of the text.
	head []byte
	// kept[start:] holds the text from the start of the current row to the end of what has
	// been read. offset and line are where that row starts in the file.
	kept   []byte
	start  int
	offset int64
	line   int
	// loneCR is set where lines end as on the classic Mac, which Excel still offers.
	loneCR bool
	// scratch is the buffer that lineAt reads into.
	scratch [headSize]byte
}

func newRowTracker(file io.Reader, name string) (*rowTracker, error) {
	decoded := transform.NewReader(bufio.NewReaderSize(file, headSize), unicode.BOMOverride(transform.Nop))
	t := &rowTracker{name: name, text: bufio.NewReaderSize(decoded, headSize), line: 1}
	head, err := t.text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	t.head = bytes.Clone(head)
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 && head[end] == '\r' {
		t.loneCR = !bytes.HasPrefix(bytes.TrimLeft(head[end:], "\r"), []byte("\n"))
	}
	t.fixLineEnds(t.head)
	return t, nil
}

func (t *rowTracker) fixLineEnds(text []byte) {
	if !t.loneCR {
		return
	}
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}

// Read implements io.Reader.
func (t *rowTracker) Read(p []byte) (int, error) {
	if len(t.kept)-t.start > maxKept {
		return 0, t.inRow(fmt.Errorf("the row has not ended after %d MiB; is a closing quote missing?", maxKept>>20))
	}
	n, err := t.text.Read(p[:min(len(p), headSize)])
	t.fixLineEnds(p[:n])
	if t.start > 0 {
		t.kept, t.start = t.kept[:copy(t.kept, t.kept[t.start:])], 0
	}
	t.kept = append(t.kept, p[:n]...)
	return n, err
}

// lineAt returns the line at an offset in the current row, with its line end if it has one.
// The line is valid until the next read. After the last line the error is io.EOF.
func (t *rowTracker) lineAt(offset int64) ([]byte, error) {
	from := int(offset - t.offset)
	for searched := from; ; {
		row := t.kept[t.start:]
		if at := bytes.IndexByte(row[searched:], '\n'); at >= 0 {
			return row[from : searched+at+1], nil
		}
		searched = len(row)
		n, err := t.Read(t.scratch[:])
		if n == 0 && errors.Is(err, io.EOF) && searched > from {
			return t.kept[t.start+from:], nil
		}
		if n == 0 && err != nil {
			return nil, err
		}
	}
}

func hasLineEnd(line []byte) bool {
	return bytes.HasSuffix(line, []byte("\n")) || bytes.HasSuffix(line, []byte("\r"))
}

// upTo returns the current row's text, as far as an offset.
func (t *rowTracker) upTo(offset int64) []byte {
	row := t.kept[t.start:]
	return row[:min(max(offset-t.offset, 0), int64(len(row)))]
}

// advance starts the current row at an offset.
func (t *rowTracker) advance(offset int64) {
	passed := t.upTo(offset)
	t.line += bytes.Count(passed, []byte("\n"))
	t.start += len(passed)
	t.offset += int64(len(passed))
}

// check refuses the current row, which ends at an offset, if it is too long or is not text.
func (t *rowTracker) check(end int64) error {
	row := t.upTo(end)
	if len(row) > mapping.MaxRow {
		return t.inRow(mapping.ErrRowSize)
	}
	if at := firstNonText(row); at >= 0 {
		return t.at(t.offset+int64(at), errNotText(row[at]))
	}
	return nil
}

// firstNonText finds a byte that is not UTF-8, or a NUL, which is what UTF-16 without a byte order mark looks like.
func firstNonText(text []byte) int {
	if utf8.Valid(text) {
		return bytes.IndexByte(text, 0)
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

// inRow adds to an error the file's name and the number of the current row's first line that is not blank.
func (t *rowTracker) inRow(err error) error {
	row := t.kept[t.start:]
	return t.at(t.offset+int64(len(row)-len(bytes.TrimLeft(row, " \t\r\n"))), err)
}

// at adds to an error the file's name and the number of the line that holds an offset.
func (t *rowTracker) at(offset int64, err error) error {
	return &Error{t.name, t.line + bytes.Count(t.upTo(offset), []byte("\n")), err}
}
