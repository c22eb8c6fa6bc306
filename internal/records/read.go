package records

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/fair"
)

var (
	// ErrNotFound does not tell a record that is missing from one that the caller may not read.
	ErrNotFound = errors.New("no such record")
	// ErrSearchOnly is the error of a category whose backend is no Reader.
	ErrSearchOnly = errors.New("the source can be searched, but not asked for a record by its id")
)

// Readable returns the names of the categories that Read offers.
func (s *Service) Readable() (names []string) {
	for i := range s.categories {
		if c := &s.categories[i]; len(c.Text) > 0 {
			names = append(names, c.Name)
		}
	}
	return names
}

// Read returns a record, made of those of its rows that the grant lets the caller see.
// Any error but ErrNotFound means that the category could not answer.
func (s *Service) Read(ctx context.Context, grant *access.Grant, category, id string) (*Reading, error) {
	c, decision := s.category(category), grant.For(category)
	if c == nil || len(c.Text) == 0 || !decision.Allowed && !decision.Failed {
		return nil, ErrNotFound
	}
	rows, err := c.rows(ctx, grant.Identity, decision, id)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNotFound
	}
	return newReading(c, rows), nil
}

// Inspection is what a category holds under an id, in and out of any scope.
type Inspection struct {
	// Rows has the best first. It is empty where the source itself gives the caller none.
	Rows []Record
	// Unconfirmed is set where there are no Rows, and the source cannot say whether it has any for others.
	Unconfirmed bool
}

// Inspect fetches a record without applying any rule, and so is only for the commands of whoever holds
// the config. The identity goes to a source that draws its own boundary.
func (s *Service) Inspect(ctx context.Context, identity *access.Identity, category, id string) (Inspection, error) {
	c := s.category(category)
	if c == nil {
		return Inspection{}, ErrNotFound
	}
	rows, err := c.rows(ctx, identity, &access.Decision{Allowed: true, Scope: access.Scope{All: true}}, id)
	if err != nil || len(rows) > 0 {
		return Inspection{Rows: bestFirst(rows)}, err
	}
	source, withholds := c.Backend.(Withholder)
	if !withholds {
		return Inspection{}, ErrNotFound
	}
	var exists, known bool
	err = c.ask(ctx, 1, func(ctx context.Context) (err error) {
		exists, known, err = source.Exists(ctx, id)
		return err
	})
	switch {
	case err != nil:
		return Inspection{}, err
	case known && !exists:
		return Inspection{}, ErrNotFound
	}
	return Inspection{Unconfirmed: !known}, nil
}

// rows returns those that have the id and lie in the decision's scope.
func (c *Category) rows(ctx context.Context, identity *access.Identity, decision *access.Decision, id string) ([]Record, error) {
	reader, ok := c.Backend.(Reader)
	if !ok {
		return nil, ErrSearchOnly
	}
	if err := c.usable(decision); err != nil {
		return nil, err
	}
	scope := &decision.Scope
	// No row has an id that is not text, and a database would fail on one.
	if scope.Empty() || !utf8.ValidString(id) {
		return nil, nil
	}
	var rows []Record
	err := c.ask(ctx, requestsFor(scope), func(ctx context.Context) (err error) {
		rows, err = reader.Read(ctx, &Read{Category: c.Name, ID: id, Scope: scope, Identity: identity})
		return err
	})
	if err != nil {
		return nil, err
	}
	// The backend has applied the scope. A fault there must not become a leak.
	return slices.DeleteFunc(slices.Clone(rows), func(row Record) bool { return row.ID != id || !row.In(scope) }), nil
}

// ask runs work on the backend, within the caller's share and the category's timeout.
func (c *Category) ask(ctx context.Context, requests int, work func(context.Context) error) error {
	if c.InProcess {
		return work(ctx)
	}
	turn := fair.TurnOf(ctx)
	done, err := turn.Remote(ctx, requests)
	if err != nil {
		return err
	}
	var call remoteCall
	call.start(ctx, c.Timeout, work)
	err = call.wait()
	done()
	c.observe(ctx, err, LeftOut{})
	if err != nil {
		return err
	}
	return turn.Start(ctx)
}
