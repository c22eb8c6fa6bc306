package datafile

import (
	"fmt"
	"strings"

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
}

// note takes the ids of one row.
func (f *fractions) note(line int, ids ...string) {
	for _, id := range ids {
		whole, found := strings.CutSuffix(id, ".0")
		if !found || whole == "" || strings.Trim(whole, "-0123456789") != "" {
			continue
		}
		if f.rows == 0 {
			f.first, f.line = id, line
		}
		f.rows++
		return
	}
}

func (f *fractions) warning(column, effect string) string {
	return fmt.Sprintf("the column %q holds ids such as %.40s (line %d, and %d in all), %s %.40s: "+
		"if a data frame added the .0, save the column as integers (in pandas, as Int64)",
		column, f.first, f.line, f.rows, effect, strings.TrimSuffix(f.first, ".0"))
}

// warnOfFractions warns of any such scope id. It warns of record ids only if most
// are like that, since a few may well be version numbers.
func (r *reader) warnOfFractions() {
	for i, column := range r.mapper.Columns {
		switch role := r.mapper.Roles[i]; {
		case role&mapping.RoleScope != 0 && r.scopeFractions.rows > 0:
			r.summary.Warnings = append(r.summary.Warnings, r.scopeFractions.warning(column, "whose rows are hidden from a caller with the id"))
		case role&mapping.RoleID != 0 && r.idFractions.rows > r.summary.good/2:
			r.summary.Warnings = append(r.summary.Warnings, r.idFractions.warning(column, "which results and links will not give as"))
		}
	}
}
