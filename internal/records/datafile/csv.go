package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/table"
)

var errQuote = errors.New(`a cell starts with a quote but does not end with one: ` +
	`put quotes around the whole cell, and double ("") those inside it`)

type csvReader struct {
	*reader
	header
	// places has the cell of each of the mapper's columns.
	places []int
	parser *csv.Reader
	// width is the number of cells in the first row.
	width int
}

func (r *reader) readCSV(format Format) error {
	h, places, err := r.findHeader(format)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, r.tape, h.end); err != nil {
		return err
	}
	r.advance(h.end)
	c := csvReader{reader: r, header: h, places: places, parser: newCSVParser(r.tape, h.separator)}
	c.parser.ReuseRecord = true
	for {
		cells, end, err := c.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.take(cells)
		}
		if err != nil {
			return err
		}
		r.advance(end)
	}
}

// next returns a row's cells and the offset of its end.
func (c *csvReader) next() ([]string, int64, error) {
	cells, err := c.parser.Read()
	end := c.end + c.parser.InputOffset()
	if _, isSyntax := errors.AsType[*csv.ParseError](err); err != nil && !isSyntax {
		return nil, 0, err
	}
	if err := c.check(end); err != nil {
		return nil, 0, err
	}
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = c.reread(c.upTo(end))
	} else if errors.Is(err, csv.ErrQuote) && c.separator == '\t' {
		cells, err = splitTabs(c.upTo(end))
	}
	if err != nil {
		return nil, 0, c.inRow(errQuote)
	}
	return cells, end, nil
}

// reread takes a row that has a quote inside an unquoted cell, as in Robert "Bob" Lee.
// Lazy quotes for the whole file would let one open quote swallow the rows after it.
func (c *csvReader) reread(row []byte) ([]string, error) {
	parser := newCSVParser(bytes.NewReader(row), c.separator)
	parser.LazyQuotes = true
	cells, err := parser.Read()
	if err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil, errQuote
	}
	return cells, err
}

// splitTabs takes a line in which a cell starts with a quote, as in "Bob" Lee, since Google Sheets quotes nothing in TSV.
func splitTabs(row []byte) ([]string, error) {
	line := strings.Trim(string(row), "\r\n")
	if strings.Contains(line, "\n") || strings.Count(line, `"`)%2 == 1 {
		return nil, errQuote
	}
	return strings.Split(line, "\t"), nil
}

func (c *csvReader) take(cells []string) error {
	filled := 0
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" && cells[i] != "\x1a" { // the end-of-file mark of DOS
			filled = i + 1
		}
	}
	if filled == 0 || c.isHeader(cells[:filled]) {
		return nil
	}
	if err := c.checkWidth(len(cells), filled); err != nil {
		return c.inRow(err)
	}
	for i, at := range c.places {
		text := unguard(cells[at])
		if err := checkCell(text, c.mapper.Roles[i]); err != nil {
			return c.inRow(fmt.Errorf("the column %q %w", c.mapper.Columns[i], err))
		}
		c.row[i] = table.Value{Kind: table.Untyped, Text: text}
	}
	return c.deliver()
}

// isHeader finds the header again where files have been joined, with the next one's byte-order mark.
func (c *csvReader) isHeader(cells []string) bool {
	return len(cells) == len(c.names) && strings.TrimPrefix(cells[0], "\uFEFF") == c.names[0] && slices.Equal(cells[1:], c.names[1:])
}

// checkWidth refuses a row in which a lost or stray separator may have moved values to other columns.
func (c *csvReader) checkWidth(cells, filled int) error {
	if c.width == 0 {
		c.width = cells
	}
	switch named := len(c.names); {
	case cells < named:
		return fmt.Errorf("the row ends after cell %d, but the header names %d columns: give each a cell, even an empty one", cells, named)
	case filled > named:
		return fmt.Errorf("the row has %d cells, but the header names %d: put quotes around a cell that holds %q", cells, named, c.separator)
	case cells != c.width:
		return fmt.Errorf("the row has %d cells, but the first has %d: put quotes around a cell that holds %q", cells, c.width, c.separator)
	}
	return nil
}

// unguard reads ="007", by which an export keeps a spreadsheet from making a number of it.
func unguard(cell string) string {
	if len(cell) >= len(`=""`) && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return cell
}

var rounded = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d\d$`)

// checkCell refuses what would be misread where every character counts.
func checkCell(text string, role table.Role) error {
	const exact = table.RoleID | table.RoleCode | table.RoleScope
	if role&exact != 0 && len(text) > 4 && text[len(text)-3] == '+' && rounded.MatchString(text) {
		return fmt.Errorf("holds %s, a number that a spreadsheet has rounded: format the column as text, and fill it in again", text)
	}
	// Ids such as auth0|17 hold these characters too, and splitting one would show its row to the wrong people.
	if role&(table.RoleScope|table.RoleID) == table.RoleScope && text != "" && (text[0] == '[' || text[0] == '{' || strings.ContainsAny(text, ",;|\n")) {
		if (table.Value{Kind: table.Untyped, Text: text}).Typed().Kind != table.List {
			return fmt.Errorf(`holds %.60q, which could be one id or several: write a JSON list, as in ["a","b"]`, text)
		}
	}
	return nil
}
