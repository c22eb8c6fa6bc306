// Package records is the omnibox: what a record is, what matches a query, and
// the service that asks each permitted category and merges the answers.
package records

import (
	"context"
	"iter"
	"slices"

	"github.com/dowser-search/dowser/internal/access"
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
	// Snippet is the long text around a match that lies only there. A Record has none.
	Snippet string
}

// Record is one row of a source. Rows may share an ID; each keeps its own text and scope.
type Record struct {
	Card
	// Search and Codes hold the values to match, as the source gave them, in valid UTF-8.
	// One that equals Title counts as the title.
	Search []string
	Codes  []string
	// LongText holds the values of the `text` columns, in the config's order.
	LongText []Cell
	// Facets holds the values that scopes and filters compare. None is there twice.
	Facets []Cell
	Rank   Rank
}

// Cell is a value that is not empty, and its column as the config names it. A list gives a cell for each item.
type Cell struct{ Column, Value string }

// In reports whether a scope holds for the row.
func (r *Record) In(scope *access.Scope) bool {
	return scope.Holds(func(leaf *access.Scope) bool {
		return slices.ContainsFunc(r.Facets, func(c Cell) bool { return c.Column == leaf.Field && leaf.Has(c.Value) })
	})
}

// Rows reads a source in full, afresh for each range. A record and its slices
// may be reused for the next one, but its strings never are. An error ends the read.
type Rows = iter.Seq2[*Record, error]

// Change holds every row that an ID now has; none means that it is gone.
type Change struct {
	ID   string
	Rows []Record
}

// Store is an index that a feed keeps equal to its source.
//
// A full read can take minutes, and polls must go on meanwhile. So Update may
// run during a Replace, whose rows may be older than the update. The store and
// the feed each do a part to keep such an old row from winning:
//
//  1. Before Replace starts to read its rows, the store begins a set of pending
//     updates. Each Update is applied to what is being searched, and is also
//     put in that set, where the latest change of an ID replaces any earlier one.
//  2. When the rows have been read, the store holds off updates, and puts the rows
//     in place with the pending ones on top, so that no search sees an update undone.
//  3. The feed never lets a poll span the start of a Replace. A poll's Update
//     either returns before Replace is called, so that the full read sees data
//     at least as new, or it holds rows that were read after step 1.
//
// A pending update may be older than the full read's row for its ID, if the
// row changed again in between. The next poll brings that change.
type Store interface {
	// Replace makes the store hold exactly these rows and the pending updates, or
	// changes nothing if the read fails. Only one Replace runs at a time.
	Replace(ctx context.Context, rows Rows) error
	// Update applies changes, each to a different ID.
	Update(ctx context.Context, changes []Change) error
}
