package records

import (
	"iter"
	"slices"
	"sync"
)

// Response is the outcome of one search over all of its categories.
type Response struct {
	parts []part
}

// Result is a record in a response.
type Result struct {
	*Card
	Category *Category
}

// URL returns where the record opens, or nothing if its category has no template.
func (r Result) URL() string {
	if r.Link == "" {
		return ""
	}
	return r.Category.URLStart + r.Link
}

var responses = sync.Pool{New: func() any { return new(Response) }}

func newResponse(categories int) *Response {
	r, _ := responses.Get().(*Response)
	r.parts = slices.Grow(r.parts, categories)
	return r
}

// Release lets a later search reuse the response's memory. It is only an
// optimization, for callers that have encoded the response and keep nothing of it.
func (r *Response) Release() {
	for i := range r.parts {
		p := &r.parts[i]
		// Cards point into an index, which must not outlive its replacement.
		clear(p.Hits)
		clear(p.Close)
		*p = part{Search: Search{Answer: Answer{Hits: p.Hits[:0], Close: p.Close[:0]}}}
	}
	r.parts = r.parts[:0]
	responses.Put(r)
}

func (r *Response) add(category *Category) *part {
	r.parts = r.parts[:len(r.parts)+1]
	p := &r.parts[len(r.parts)-1]
	p.category = category
	return p
}

// Results yields the matches by tier, and within a tier by category.
func (r *Response) Results() iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for tier := range Unseen + 1 {
			for i := range r.parts {
				p := &r.parts[i]
				for j := range p.Hits {
					if hit := &p.Hits[j]; hit.Tier == tier && p.answered() && !yield(Result{&hit.Card, p.category}) {
						return
					}
				}
			}
		}
	}
}

// CloseMatches yields the close matches by category.
func (r *Response) CloseMatches() iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for i := range r.parts {
			p := &r.parts[i]
			for j := range p.Close {
				if p.answered() && !yield(Result{&p.Close[j], p.category}) {
					return
				}
			}
		}
	}
}

// Outcomes yields each permitted category's name and why it failed: nil for those that were searched.
func (r *Response) Outcomes() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for i := range r.parts {
			if !yield(r.parts[i].Category, r.parts[i].err) {
				return
			}
		}
	}
}

// More yields the categories that had more matches, or close matches, than they gave.
func (r *Response) More() iter.Seq[string] {
	return r.searched(func(p *part) bool { return p.More })
}

// Unfiltered yields the categories that were searched without some name of the filter, since they do not declare it.
func (r *Response) Unfiltered() iter.Seq[string] {
	return r.searched(func(p *part) bool { return p.unfiltered })
}

// searched yields the categories that answered and pass a test.
func (r *Response) searched(passes func(*part) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range r.parts {
			if p := &r.parts[i]; p.answered() && passes(p) && !yield(p.Category) {
				return
			}
		}
	}
}

func (p *part) answered() bool { return p.err == nil }
