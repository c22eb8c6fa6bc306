package opensearch

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner"
)

// stateLifetime is how long an index's state is believed before a search asks for it again. It is a judgement.
const stateLifetime = time.Second

// Backend searches the categories that a cluster holds. It keeps no records.
type Backend struct {
	cluster    *Cluster
	categories map[string]*categoryIndex
}

var _ records.BatchBackend = (*Backend)(nil)

// categoryIndex is what the backend knows of one category's index.
type categoryIndex struct {
	// header opens each of the category's searches in a _msearch request.
	header string
	// freshUntil is the time, in Unix nanoseconds, until which the index is known to be fresh.
	freshUntil atomic.Int64
}

// Backend returns the one backend for all of these categories.
func (c *Cluster) Backend(categories []Category) *Backend {
	b := &Backend{c, map[string]*categoryIndex{}}
	for _, each := range categories {
		alias := namesOf(c.options.Prefix, each).alias
		b.categories[each.Name] = &categoryIndex{header: `{"index":"` + alias + `","allow_partial_search_results":false}` + "\n"}
	}
	return b
}

// Search answers one category.
func (b *Backend) Search(ctx context.Context, s *records.Search) error {
	return b.SearchBatch(ctx, []*records.Search{s})[0]
}

// job is one search of a batch, over all of its round trips.
type job struct {
	progress *categorySearch
	category *categoryIndex
	// needsState is set while the category's state must come with the next reply.
	needsState bool
	retried    bool
	err        *error
}

// SearchBatch sends all categories' subqueries together. Most searches end after one round trip.
func (b *Backend) SearchBatch(ctx context.Context, searches []*records.Search) []error {
	errs := make([]error, len(searches))
	jobs := make([]*job, len(searches))
	now := time.Now().UnixNano()
	for i, s := range searches {
		c := b.categories[s.Category]
		jobs[i] = &job{progress: newCategorySearch(s), category: c, needsState: now >= c.freshUntil.Load(), err: &errs[i]}
	}
	for len(jobs) > 0 {
		var body []byte
		count := 0
		for _, j := range jobs {
			body, count = j.appendSearches(body), count+j.searches()
		}
		replies, err := b.cluster.searchMany(ctx, body, count)
		for _, j := range jobs {
			*j.err = err
			if err == nil {
				count := j.searches()
				*j.err, replies = j.advance(replies[:count]), replies[count:]
			}
		}
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return *j.err != nil || len(j.progress.subqueries) == 0 })
	}
	return errs
}

func (j *job) searches() int {
	if j.needsState {
		return len(j.progress.subqueries) + 1
	}
	return len(j.progress.subqueries)
}

func (j *job) appendSearches(dst []byte) []byte {
	for _, sub := range j.progress.subqueries {
		dst = append(j.progress.appendSubquery(append(dst, j.category.header...), sub), '\n')
	}
	if j.needsState {
		dst = append(append(dst, j.category.header...), stateSearch...)
	}
	return dst
}

// advance takes the replies to appendSearches. After one failure it starts
// over, since a rebuild deletes the old index under the searches in flight.
func (j *job) advance(replies []searchReply) error {
	var err error
	if j.needsState {
		_, err = j.category.readState(&replies[len(j.progress.subqueries)])
		j.needsState = err != nil
	}
	if err == nil {
		err = j.progress.take(replies)
	}
	switch {
	case err == nil:
		return nil
	case !j.retried && statusOf(err) != http.StatusTooManyRequests:
		j.progress, j.retried = newCategorySearch(j.progress.search), true
		return nil
	case isNotFound(err):
		return errNotSynced
	}
	return err
}

// readState fails unless the index may be served, and notes for how long that holds.
func (c *categoryIndex) readState(reply *searchReply) (state, error) {
	st, found, err := readNote[state](reply)
	if isNotFound(err) || err == nil && !found {
		err = errNotSynced
	}
	if err != nil {
		return st, err
	}
	until := time.Now().Add(stateLifetime)
	if !st.Expires.IsZero() && st.Expires.Before(until) {
		until = st.Expires
	}
	c.freshUntil.Store(until.UnixNano())
	if time.Until(until) <= 0 {
		return st, fmt.Errorf("%w: is `dowser sync` running?", runner.ErrExpired)
	}
	return st, nil
}
