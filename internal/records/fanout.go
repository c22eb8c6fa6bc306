package records

import (
	"context"
	"fmt"
	"slices"

	"github.com/dowser-search/dowser/internal/fair"
)

// fanOut searches the parts that are pending.
func fanOut(ctx context.Context, parts []part) {
	requests := 0
	for i := range parts {
		requests = max(requests, parts[i].remoteRequests())
	}
	if requests == 0 {
		searchInLine(ctx, parts)
		return
	}
	// The wait comes before the backends' deadlines start, so that a burst of searches is late and not failed.
	turn := fair.TurnOf(ctx)
	done, err := turn.Remote(ctx, requests)
	if err != nil {
		for i := range parts {
			parts[i].err = err
		}
		return
	}
	defer done()

	var trips []*roundTrip
	for i := range parts {
		if parts[i].remoteRequests() > 0 {
			trips = append(trips, startRoundTrip(ctx, parts[i:]))
		}
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.pending }) {
		_ = turn.Start(ctx) // It fails only where the caller has left, which the searches then see for themselves.
		searchInLine(ctx, parts)
	}
	turn.Pause()
	for _, trip := range trips {
		trip.wait(ctx)
	}
}

func searchInLine(ctx context.Context, parts []part) {
	for i := range parts {
		if p := &parts[i]; p.pending {
			p.err = p.category.Backend.Search(ctx, &p.Search)
		}
	}
}

const (
	// idsPerRequest is about as many scope ids as fit in the URL of one request.
	idsPerRequest = 100
	// batchWeight gives a subject one batch at a time under the default rate limit. With two, on
	// two cores shared with the cluster, another subject's p99 reached 34 ms.
	batchWeight = 8
)

// remoteRequests estimates how many requests the part makes another system work on at once.
func (p *part) remoteRequests() int {
	if !p.pending || p.category.InProcess {
		return 0
	}
	if _, batches := p.category.Backend.(BatchBackend); batches {
		return batchWeight
	}
	return 1 + len(p.Scope.IDs)/idsPerRequest
}

// A roundTrip is one call to a remote backend. It works on copies of its
// searches, so a backend that overstays its deadline can be left behind.
type roundTrip struct {
	parts    []*part
	searches []*Search
	outcomes chan []error
	expired  <-chan struct{}
	cancel   context.CancelFunc
}

// startRoundTrip asks for the first of parts, and for the others that its backend can batch with it.
func startRoundTrip(ctx context.Context, parts []part) *roundTrip {
	category := parts[0].category
	_, batches := category.Backend.(BatchBackend)
	ctx, cancel := context.WithTimeout(ctx, category.Timeout)
	trip := &roundTrip{outcomes: make(chan []error, 1), expired: ctx.Done(), cancel: cancel}
	for i := range parts {
		if p := &parts[i]; i == 0 || batches && p.pending && p.category.Backend == category.Backend {
			search := p.Search
			search.Answer, p.pending = Answer{}, false
			trip.parts, trip.searches = append(trip.parts, p), append(trip.searches, &search)
		}
	}
	go func() { trip.outcomes <- ask(ctx, category.Backend, trip.searches) }()
	return trip
}

func ask(ctx context.Context, backend Backend, searches []*Search) (outcomes []error) {
	defer func() {
		if cause := recover(); cause != nil {
			outcomes = slices.Repeat([]error{fmt.Errorf("the backend panicked: %v", cause)}, len(searches))
		}
	}()
	if batch, ok := backend.(BatchBackend); ok {
		return batch.SearchBatch(ctx, searches)
	}
	return []error{backend.Search(ctx, searches[0])}
}

func (t *roundTrip) wait(ctx context.Context) {
	defer t.cancel()
	var outcomes []error
	select {
	case outcomes = <-t.outcomes:
	case <-t.expired:
		// While another trip was awaited, this one may have both ended in time and expired.
		if len(t.outcomes) > 0 {
			outcomes = <-t.outcomes
		}
	}
	for i, p := range t.parts {
		if outcomes == nil {
			p.err = fmt.Errorf("no answer within %s: %w", p.category.Timeout, context.DeadlineExceeded)
		} else if p.err = outcomes[i]; p.err == nil {
			p.Answer = t.searches[i].Answer
		}
		// A caller who hung up, as an omnibox does at each keystroke, is no outage.
		if source := p.category.Source; source != nil && ctx.Err() == nil {
			source.Observe(p.err)
			source.LeftOut(p.LeftOut.Count, p.LeftOut.Named)
		}
	}
}
