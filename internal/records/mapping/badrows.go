package mapping

import (
	"errors"
	"fmt"

	"github.com/dowser-search/dowser/internal/tabular"
)

// maxNamed is how many bad rows are named. The rest are only counted.
const maxNamed = 10

// ErrNoGoodRow fails a load in which every row is bad, since that is a fault of the source and not of its rows.
var ErrNoGoodRow = errors.New("every row is bad")

// BadRows is the policy that every source of records follows: a bad row is left
// out, counted and named, and the others are served. The zero value is ready to use.
type BadRows struct {
	// Count is the number of rows that were left out.
	Count int
	// First describes the first ten of them.
	First []string
}

// Add notes a row that is left out. The error names the row, by its line or its id, and the cause.
func (b *BadRows) Add(err error) {
	b.Count++
	if len(b.First) < maxNamed {
		b.First = append(b.First, err.Error())
	}
}

// Err wraps ErrNoGoodRow if there were bad rows and no good one.
func (b *BadRows) Err(good int) error {
	if b.Count == 0 || good > 0 {
		return nil
	}
	return fmt.Errorf("%w (%d in all), starting with %s", ErrNoGoodRow, b.Count, b.First[0])
}

// WithID adds a row's id, which is its first value, to the error that made it a bad row.
func WithID(row []tabular.Value, err error) error {
	if row[0].Text == "" {
		return fmt.Errorf("a row: %w", err)
	}
	return fmt.Errorf("the row with the id %.64q: %w", row[0].Text, err)
}
