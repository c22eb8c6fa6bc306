package datafile

import (
	"fmt"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
)

// fractions counts the rows with an id such as 7.0, which is how a data frame
// saves a column of whole numbers that has an empty cell. Such text is kept as
// it is, because 7 and 7.0 could be two tenants, so the user has to be told.
type fractions struct {
	rows int
	// first is the first such id, on this line.
	first string
	line  int
	// lastLine keeps a row with several of them from being counted twice.
	lastLine int
}

func (r *reader) noteFraction(id records.Cell) {
	whole, found := strings.CutSuffix(id.Value, ".0")
	if !found || whole == "" || strings.Trim(whole, "-0123456789") != "" {
		return
	}
	if r.fractions == nil {
		r.fractions = map[string]*fractions{}
	}
	f := r.fractions[id.Column]
	if f == nil {
		f = &fractions{first: id.Value, line: r.input.line}
		r.fractions[id.Column] = f
	}
	if f.lastLine != r.input.line {
		f.rows, f.lastLine = f.rows+1, r.input.line
	}
}

func (f *fractions) warning(column, effect string) string {
	return fmt.Sprintf("the column %q holds ids such as %.40s (line %d, and %d in all), %s %.40s: "+
		"if a data frame added the .0, save the column as integers (in pandas, as Int64)",
		column, f.first, f.line, f.rows, effect, strings.TrimSuffix(f.first, ".0"))
}

// warnOfFractions warns of any such scope id. It warns of record ids and filters' values only
// if most are like that, since a few may well be version numbers.
func (r *reader) warnOfFractions() {
	for i, column := range r.mapper.Columns {
		var effect string
		switch f, role := r.fractions[column], r.mapper.Roles[i]; {
		case f == nil:
			continue
		case role&mapping.RoleScope != 0:
			effect = "whose rows are hidden from a caller with the id"
		case f.rows <= r.summary.good/2:
			continue
		case role&mapping.RoleID != 0:
			effect = "which results and links will not give as"
		default:
			effect = "whose rows do not fit a filter for"
		}
		r.summary.Warnings = append(r.summary.Warnings, r.fractions[column].warning(column, effect))
	}
}
