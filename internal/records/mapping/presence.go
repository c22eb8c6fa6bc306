package mapping

import (
	"fmt"

	"github.com/dowser-search/dowser/internal/tabular"
)

// Presence notes which columns some row of JSON has had. Any one row may leave a
// member out, but a member that every row lacks has most likely been renamed or misspelt.
type Presence struct {
	mapper *Mapper
	seen   []bool
}

// NewPresence returns a Presence that has seen no row.
func (m *Mapper) NewPresence() *Presence {
	return &Presence{mapper: m, seen: make([]bool, len(m.Columns))}
}

// Note takes a row that Pick has filled in.
func (p *Presence) Note(row []tabular.Value) {
	for at, value := range row {
		p.seen[at] = p.seen[at] || value.Kind != tabular.Absent
	}
}

// Check fails if no row had a column with one of the required roles. For any other such column it returns a warning.
func (p *Presence) Check(required Role) (warnings []string, err error) {
	for at, column := range p.mapper.Columns {
		if p.seen[at] {
			continue
		}
		absent := fmt.Errorf("no row has the column %q", column)
		if p.mapper.Roles[at]&required != 0 {
			return nil, absent
		}
		warnings = append(warnings, absent.Error())
	}
	return warnings, nil
}
