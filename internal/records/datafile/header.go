package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/table"
)

// maxTitleLines is how many lines may stand above a header.
const maxTitleLines = 50

// header is a line of a CSV file, split by one separator.
type header struct {
	names     []string
	separator rune
	line      int
	// end is the offset of the first row.
	end int64
}

var errNoHeader = errors.New("the file is empty: it needs a header that names its columns")

// headers returns each way to read each of the first lines as a header, the earlier lines first.
func (t *tape) headers(format Format) []header {
	separators := []rune{',', ';', '\t', '|'}
	if format == TSV {
		separators = []rune{'\t', ',', ';', '|'}
	}
	var found []header
	start, line := 0, 0
	for text := range bytes.Lines(t.head) {
		if line++; len(found) >= maxTitleLines*len(separators) {
			break
		}
		if len(bytes.TrimSpace(text)) > 0 {
			for _, separator := range separators {
				parser := newCSVParser(bytes.NewReader(t.head[start:]), separator)
				parser.LazyQuotes = true
				names, _ := parser.Read() // lazy quotes leave nothing to fail
				found = append(found, header{trimNames(names), separator, line, int64(start) + parser.InputOffset()})
			}
		}
		start += len(text)
	}
	return found
}

// trimNames also drops the nameless columns that a spreadsheet leaves on the right.
func trimNames(names []string) []string {
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return names
}

// bestHeader returns the first header with the highest score.
func (t *tape) bestHeader(format Format, score func(header) int) (header, error) {
	headers := t.headers(format)
	if len(headers) == 0 {
		return header{}, &Error{t.name, 1, errNoHeader}
	}
	best := slices.MaxFunc(headers, func(a, b header) int { return score(a) - score(b) })
	if at := firstNonText(t.head[:best.end]); at >= 0 {
		return header{}, &Error{t.name, 1 + bytes.Count(t.head[:at], []byte("\n")), errNotText(t.head[at])}
	}
	return best, nil
}

// findHeader knows the header, and so the separator, by the columns that the category reads.
func (r *reader) findHeader(format Format) (header, []int, error) {
	wanted := r.mapper.Columns
	best, err := r.bestHeader(format, func(h header) (named int) {
		for _, column := range wanted {
			if places, err := table.Locate([]string{column}, h.names); err != nil || places[0] >= 0 {
				named++
			}
		}
		return named
	})
	if err != nil {
		return header{}, nil, err
	}
	places, err := table.Require(wanted, best.names)
	if err != nil {
		return header{}, nil, &Error{r.name, best.line, err}
	}
	return best, places, nil
}

func newCSVParser(text io.Reader, separator rune) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord = separator, -1
	parser.TrimLeadingSpace = separator != '\t' // or it would swallow empty cells
	return parser
}
