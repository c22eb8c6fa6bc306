package datafile

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"github.com/dowser-search/dowser/internal/tabular"
)

// maxTitleLines is how many lines may stand above a header. It is a judgement.
const maxTitleLines = 50

// header is a line of a CSV file, split by one separator.
type header struct {
	// names leaves out the nameless columns that a spreadsheet adds on the right, while cells includes them in its count.
	names     []string
	cells     int
	separator byte
	line      int
	// end is the offset of the first row.
	end int64
}

var errNoHeader = errors.New("the file is empty: it needs a header that names its columns")

// headers returns each way to read each of the first lines as a header, the earlier lines first.
func (t *rowTracker) headers(format Format) []header {
	separators := []byte{',', ';', '\t', '|'}
	if format == TSV {
		separators = []byte{'\t', ',', ';', '|'}
	}
	var found []header
	start, line := 0, 0
	for text := range bytes.Lines(t.head) {
		line++
		if len(found) >= maxTitleLines*len(separators) {
			break
		}
		if len(bytes.TrimSpace(text)) > 0 {
			for _, separator := range separators {
				row := csvRow{separator: separator}
				length := row.read(t.head[start:])
				cells := row.appendCells(nil)
				found = append(found, header{filled(cells), len(cells), separator, line, int64(start + length)})
			}
		}
		start += len(text)
	}
	return found
}

// bestHeader returns the first header with the highest score.
func (t *rowTracker) bestHeader(format Format, score func(header) int) (header, error) {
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

// findHeader picks the line and the separator that yield the most of the mapper's columns.
// It also returns the position of each of those columns.
func (r *reader) findHeader(format Format) (header, []int, error) {
	wanted := r.mapper.Columns
	best, err := r.input.bestHeader(format, func(h header) (named int) {
		for _, column := range wanted {
			if places, err := tabular.Locate([]string{column}, h.names); err != nil || places[0] >= 0 {
				named++
			}
		}
		return named
	})
	if err != nil {
		return header{}, nil, err
	}
	places, err := tabular.Require(wanted, best.names)
	if err != nil {
		return header{}, nil, &Error{r.input.name, best.line, err}
	}
	return best, places, nil
}

// usualWidth returns the number of cells that most of the first rows have. It
// differs from the header's where an exporter ends each row with a separator.
func (t *rowTracker) usualWidth(h header) int {
	rows := map[int]int{}
	row := csvRow{separator: h.separator}
	var cells []string
	for rest := t.head[h.end:]; len(rest) > 0; {
		rest = rest[row.read(rest):]
		cells = row.appendCells(cells[:0])
		if used := len(filled(cells)); 0 < used && used <= len(h.names) && len(h.names) <= len(cells) {
			rows[len(cells)]++
		}
	}
	usual := h.cells
	for _, width := range slices.Sorted(maps.Keys(rows)) {
		if rows[width] > rows[usual] {
			usual = width
		}
	}
	return usual
}
