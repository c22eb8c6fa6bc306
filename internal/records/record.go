// Package records is the omnibox: what a record is, what matches a query, and
// the service that asks each permitted category and merges the answers.
package records

import (
	"context"
	"iter"
)

// Card is what a result shows of a record.
type Card struct {
	ID       string
	Title    string
	Subtitle string
	// Metadata is a compact JSON object, or empty for none.
	Metadata string
	// Link is the result's URL after the start that its category shares, or empty for no URL.
	Link string
}

// Record is one row of a source. Rows may share an ID; each keeps its own text and scope.
type Record struct {
	Card
	// Search and Codes hold the values to match, as the source gave them, in valid UTF-8.
	Search []string
	Codes  []string
	// Scope holds the ids of those who may see the row, and no empty string.
	Scope []string
}

// Rows reads a source in full, afresh for each range. A record and its slices
// may be reused for the next one, its strings never. An error ends the read.
type Rows = iter.Seq2[*Record, error]

// Change holds every row that an ID now has; none means that it is gone.
type Change struct {
	ID   string
	Rows []Record
}

// Store is an index that a feed keeps equal to its source.
type Store interface {
	// Replace makes the store hold exactly these rows, or changes nothing if
	// the read fails. An ID that Update changes meanwhile keeps that change.
	// Only one Replace runs at a time.
	Replace(ctx context.Context, rows Rows) error
	// Update applies changes, each to a different ID. It may run beside Replace.
	Update(ctx context.Context, changes []Change) error
}
