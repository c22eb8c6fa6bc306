package records

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/runner"
)

// ErrLookupFailed is the failure of a category that a failed lookup closed.
var ErrLookupFailed = errors.New("the caller's lookup failed")

// Category is one kind of record and the backend that searches it.
type Category struct {
	Name    string
	Backend Backend
	// InProcess marks a backend that only computes, and so is called in line. Any
	// other runs on a goroutine of its own, and has failed once Timeout has passed.
	InProcess bool
	Timeout   time.Duration
	// Source must be usable for the category to answer. A live one is told how each search went.
	Source *runner.Monitor
	// URLStart goes before each record's Link.
	URLStart string
}

// Service is the omnibox. Every interface searches through it, so it is the
// one place where a grant meets the records.
type Service struct {
	categories []Category
}

// NewService takes the categories in their configured order.
func NewService(categories []Category) *Service { return &Service{categories} }

// Categories returns the categories in their configured order.
func (s *Service) Categories() []Category { return s.categories }

// Search asks each category that the grant permits, or only the one named if
// there is such a one. It never fails as a whole. The caller may Release the response.
func (s *Service) Search(ctx context.Context, grant *access.Grant, text, category string) *Response {
	response := newResponse(len(s.categories))
	var query *Query
	if utf8.RuneCountInString(strings.TrimSpace(text)) <= MaxQuery {
		query = NewQuery(text)
		if query == nil {
			return response
		}
	}
	only := slices.IndexFunc(s.categories, func(c Category) bool { return c.Name == category })
	for i := range s.categories {
		decision := grant.For(s.categories[i].Name)
		if (only < 0 || only == i) && (decision.Allowed || decision.Failed) {
			response.add(&s.categories[i]).prepare(query, grant.Identity, decision)
		}
	}
	fanOut(ctx, response.parts)
	if query != nil && query.Accented() {
		for i := range response.parts {
			response.parts[i].LeadWithAsTyped()
		}
	}
	return response
}

// part is one category's share of a response.
type part struct {
	Search
	category *Category
	// pending is set while the backend has yet to be asked.
	pending bool
	err     error
}

// prepare settles what needs no backend. A nil query is one so long that nothing matches it.
func (p *part) prepare(query *Query, identity *access.Identity, decision *access.Decision) {
	p.Category, p.Query, p.Identity, p.Scope = p.category.Name, query, identity, &decision.Scope
	if decision.Failed {
		p.err = ErrLookupFailed
	} else if p.category.Source != nil {
		p.err = p.category.Source.Usable()
	}
	p.pending = p.err == nil && query != nil && !p.Scope.Empty()
}
