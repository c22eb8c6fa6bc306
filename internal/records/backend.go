package records

import (
	"context"
	"slices"

	"github.com/dowser-search/dowser/internal/access"
)

// Cap is the most records that one category gives.
const Cap = 10

// Backend searches one category.
type Backend interface {
	// Search fills in s.Answer, or fails as a whole.
	Search(ctx context.Context, s *Search) error
}

// BatchBackend serves several categories, and answers them in one round trip.
type BatchBackend interface {
	Backend
	// SearchBatch returns the outcome of each search, in order.
	SearchBatch(ctx context.Context, searches []*Search) []error
}

// Reader is a backend that can fetch a record by its id.
type Reader interface {
	// Read returns the rows that have the id and are in scope, in any order. They may lack Search and Codes.
	Read(ctx context.Context, r *Read) ([]Record, error)
}

// Withholder is a Reader whose source may keep rows from a caller, whatever their scope.
type Withholder interface {
	// Exists reports whether the source has the record for anyone. It may have no way to know.
	Exists(ctx context.Context, id string) (exists, known bool, err error)
}

// Read asks for one record. Its scope is never empty.
type Read struct {
	Category string
	// ID is compared exactly.
	ID       string
	Scope    *access.Scope
	Identity *access.Identity
}

// Search is one category's share of a call.
type Search struct {
	Category string
	Query    *Query
	// Scope is what the caller may see, narrowed by their filter. It is never empty.
	Scope    *access.Scope
	Identity *access.Identity
	Answer
}

// Answer is a category's best records among those in scope. It holds each ID once.
type Answer struct {
	// Hits is ordered by tier, and holds at most Cap.
	Hits []Hit
	// Close holds the close matches. It fills the places that Hits leaves free, up to Cap.
	Close []Card
	// More is set where a match or a close match was left out.
	More bool
	// LeftOut is for the operator, and never reaches the caller.
	LeftOut LeftOut
}

// LeftOut is the bad rows among those that a live source sent.
type LeftOut struct {
	Count int
	// Named describes the first of them.
	Named []string
}

// Lists reports whether id is among the Hits.
func (a *Answer) Lists(id string) bool {
	for i := range a.Hits {
		if SameID(a.Hits[i].ID, id) {
			return true
		}
	}
	return false
}

// SameID is a == b. Most ids of a table are equally long and differ in their last byte, which spares the call that compares the rest.
func SameID(a, b string) bool {
	return len(a) == len(b) && (a == "" || a[len(a)-1] == b[len(a)-1] && a == b)
}

// LeadWithAsTyped moves the hits that are AsTyped to the front of their tiers.
func (a *Answer) LeadWithAsTyped() {
	place := func(h Hit) int {
		if h.AsTyped {
			return 2 * int(h.Tier)
		}
		return 2*int(h.Tier) + 1
	}
	slices.SortStableFunc(a.Hits, func(x, y Hit) int { return place(x) - place(y) })
}

// Hit is a record that matches.
type Hit struct {
	Card
	Tier Tier
	// AsTyped is set where the query has accents and the record holds them too.
	AsTyped bool
}

// Tier is how well a record matches. Lower is better.
type Tier uint8

// The three tiers that get_search promises, and one for live sources.
const (
	Exact Tier = iota
	Prefix
	Substring
	// Unseen is a row that a live source matched on a column that it did not send.
	Unseen
)
