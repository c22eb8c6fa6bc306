// Package memory is the engine that holds records in the process.
package memory

import (
	"context"
	"slices"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
)

// Index is a records.Backend and a records.Store.
type Index struct {
	mu   sync.RWMutex
	rows []records.Record
}

// New returns an empty index.
func New() *Index { return new(Index) }

// Search implements records.Backend.
func (x *Index) Search(_ context.Context, s *records.Search) error {
	x.mu.RLock()
	defer x.mu.RUnlock()
	ranking := records.NewRanking(s)
	for i := range x.rows {
		if s.Query.Grade(x.rows[i].Text()) != records.NoMatch {
			ranking.Add(&x.rows[i])
		}
	}
	ranking.Finish()
	return nil
}

// Replace implements records.Store.
func (x *Index) Replace(_ context.Context, rows records.Rows) error {
	var all []records.Record
	for r, err := range rows {
		if err != nil {
			return err
		}
		all = append(all, records.Record{Card: r.Card, Search: slices.Clone(r.Search), Codes: slices.Clone(r.Codes), Scope: slices.Clone(r.Scope)})
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.rows = all
	return nil
}

// Update implements records.Store.
func (x *Index) Update(_ context.Context, changes []records.Change) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, c := range changes {
		x.rows = append(slices.DeleteFunc(x.rows, func(r records.Record) bool { return r.ID == c.ID }), c.Rows...)
	}
	return nil
}
