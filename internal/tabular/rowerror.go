package tabular

import "fmt"

// WithID names a bad row of a query by its id, which is its first value.
func WithID(row []Value, err error) error {
	if row[0].Text == "" {
		return fmt.Errorf("a row: %w", err)
	}
	return fmt.Errorf("the row with the id %.64q: %w", row[0].Text, err)
}
