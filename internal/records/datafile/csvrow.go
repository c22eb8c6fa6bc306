package datafile

import (
	"bytes"
	"strings"
)

// csvRow splits the lines of one row into cells.
//
// encoding/csv does not fit: in its strict mode it refuses Rob "Bob" Lee, and in
// its lazy mode one stray quote joins the rows of different tenants into one cell.
type csvRow struct {
	separator byte
	// text holds the cells one after another, and ends has the end of each.
	text []byte
	ends []int
	// lines counts the lines so far.
	lines int
	// open is set while a quoted cell goes on in the next line.
	open bool
	// textAfterQuote is set where text follows a cell's closing quote, as in "Bob" Lee. Such a cell is kept as written.
	textAfterQuote bool
}

func (r *csvRow) reset() {
	*r = csvRow{separator: r.separator, text: r.text[:0], ends: r.ends[:0]}
}

// add takes the row's next line. The row is complete unless open is set afterwards.
func (r *csvRow) add(line []byte) {
	r.lines++
	for rest, more := bytes.TrimRight(line, "\r\n"), true; more; {
		quoted, isQuoted := rest, r.open
		if !r.open {
			quoted, isQuoted = bytes.CutPrefix(r.skipSpace(rest), []byte(`"`))
		}
		if isQuoted {
			rest, more = r.addQuoted(rest, quoted)
		} else {
			rest, more = r.addPlain(rest)
		}
	}
}

// addPlain takes a cell in which quotes are text, and returns what follows its separator.
func (r *csvRow) addPlain(text []byte) (rest []byte, more bool) {
	cell, rest, more := bytes.Cut(text, []byte{r.separator})
	r.text = append(r.text, cell...)
	r.ends = append(r.ends, len(r.text))
	return rest, more
}

// addQuoted takes the quoted cell at the start of text. The argument inside is text without its opening quote.
func (r *csvRow) addQuoted(text, inside []byte) (rest []byte, more bool) {
	start := len(r.text)
	for doubled := true; doubled; {
		part, after, closed := bytes.Cut(inside, []byte(`"`))
		r.text = append(r.text, part...)
		r.open = !closed
		if r.open {
			r.text = append(r.text, '\n')
			return nil, false
		}
		inside, doubled = bytes.CutPrefix(after, []byte(`"`))
		if doubled {
			r.text = append(r.text, '"')
		}
	}
	rest = r.skipSpace(inside)
	if len(rest) == 0 || rest[0] == r.separator {
		return r.addPlain(rest)
	}
	r.text, r.textAfterQuote = r.text[:start], true
	return r.addPlain(text)
}

func (r *csvRow) skipSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') && text[0] != r.separator {
		text = text[1:]
	}
	return text
}

// appendCells appends the cells without the spaces around them. They share one allocation.
func (r *csvRow) appendCells(cells []string) []string {
	text, start := string(r.text), 0
	for _, end := range r.ends {
		cells, start = append(cells, strings.TrimSpace(text[start:end])), end
	}
	return cells
}

// read takes the row at the start of text, and returns its length.
func (r *csvRow) read(text []byte) (length int) {
	r.reset()
	for line := range bytes.Lines(text) {
		r.add(line)
		length += len(line)
		if !r.open {
			break
		}
	}
	return length
}

// filled returns the cells without the empty ones on the right.
func filled(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
