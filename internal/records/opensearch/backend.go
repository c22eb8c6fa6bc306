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

// trustState is how long a good state stands before a search asks for it again.
const trustState = time.Second

// Backend searches the categories that a cluster holds. It keeps no records.
type Backend struct {
	cluster    *Cluster
	categories map[string]*category
}

var _ records.BatchBackend = (*Backend)(nil)

type category struct {
	// header opens each of the category's searches in a _msearch request.
	header string
	// trusted is the time, in Unix nanoseconds, until which the index is known to be fresh.
	trusted atomic.Int64
}

// Backend returns the one backend for all of these categories.
func (c *Cluster) Backend(categories []Category) *Backend {
	b := &Backend{c, map[string]*category{}}
	for _, each := range categories {
		alias := namesOf(c.options.Prefix, each).alias
		b.categories[each.Name] = &category{header: `{"index":"` + alias + `","allow_partial_search_results":false}` + "\n"}
	}
	return b
}

// Search answers one category.
func (b *Backend) Search(ctx context.Context, s *records.Search) error {
	return b.SearchBatch(ctx, []*records.Search{s})[0]
}

// job is a search on its way through round trips.
type job struct {
	*plan
	*category
	// needsState is set while the category's state must come with the next reply.
	needsState bool
	retried    bool
	err        *error
}

// SearchBatch sends all categories' probes together. Most searches end after one round trip.
func (b *Backend) SearchBatch(ctx context.Context, searches []*records.Search) []error {
	errs := make([]error, len(searches))
	jobs := make([]*job, len(searches))
	now := time.Now().UnixNano()
	for i, s := range searches {
		c := b.categories[s.Category]
		jobs[i] = &job{plan: newPlan(s), category: c, needsState: now >= c.trusted.Load(), err: &errs[i]}
	}
	for len(jobs) > 0 {
		var body []byte
		count := 0
		for _, j := range jobs {
			body, count = j.appendSearches(body), count+j.searches()
		}
		replies, err := b.cluster.searchMany(ctx, body, count)
		for _, j := range jobs {
			if *j.err = err; err == nil {
				count := j.searches()
				*j.err, replies = j.advance(replies[:count]), replies[count:]
			}
		}
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return *j.err != nil || len(j.probes) == 0 })
	}
	return errs
}

func (j *job) searches() int {
	if j.needsState {
		return len(j.probes) + 1
	}
	return len(j.probes)
}

func (j *job) appendSearches(dst []byte) []byte {
	for _, probe := range j.probes {
		dst = append(j.appendProbe(append(dst, j.header...), probe), '\n')
	}
	if j.needsState {
		dst = append(append(dst, j.header...), stateSearch...)
	}
	return dst
}

// advance takes the replies to appendSearches. After one failure it starts
// over, since a rebuild deletes the old index under the searches in flight.
func (j *job) advance(replies []searchReply) error {
	var err error
	if j.needsState {
		_, err = j.readState(&replies[len(j.probes)])
		j.needsState = err != nil
	}
	if err == nil {
		err = j.take(replies)
	}
	switch {
	case err == nil:
		return nil
	case !j.retried && statusOf(err) != http.StatusTooManyRequests:
		j.plan, j.retried = newPlan(j.Search), true
		return nil
	case gone(err):
		return errNotSynced
	}
	return err
}

// readState fails unless the index may be served, and notes for how long that holds.
func (c *category) readState(reply *searchReply) (state, error) {
	st, found, err := readNote[state](reply)
	if gone(err) || err == nil && !found {
		err = errNotSynced
	}
	if err != nil {
		return st, err
	}
	until := time.Now().Add(trustState)
	if !st.Expires.IsZero() && st.Expires.Before(until) {
		until = st.Expires
	}
	c.trusted.Store(until.UnixNano())
	if time.Until(until) <= 0 {
		return st, fmt.Errorf("%w: is `dowser sync` running?", runner.ErrStale)
	}
	return st, nil
}
