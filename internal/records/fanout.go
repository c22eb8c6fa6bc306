package records

import (
	"context"
	"slices"

	"github.com/dowser-search/dowser/internal/access"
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
	return requestsFor(p.Scope)
}

func requestsFor(scope *access.Scope) int {
	ids := 0
	for leaf := range scope.Leaves() {
		ids += len(leaf.IDs)
	}
	return 1 + ids/idsPerRequest
}

// A roundTrip is one call to search a remote backend. It works on copies of its
// searches, so a backend that overstays its deadline can be left behind.
type roundTrip struct {
	call     remoteCall
	parts    []*part
	searches []*Search
	outcomes []error
}

// startRoundTrip asks for the first of parts, and for the others that its backend can batch with it.
func startRoundTrip(ctx context.Context, parts []part) *roundTrip {
	category, trip := parts[0].category, new(roundTrip)
	batch, batches := category.Backend.(BatchBackend)
	for i := range parts {
		if p := &parts[i]; i == 0 || batches && p.pending && p.category.Backend == category.Backend {
			search := p.Search
			search.Answer, p.pending = Answer{}, false
			trip.parts, trip.searches = append(trip.parts, p), append(trip.searches, &search)
		}
	}
	trip.call.start(ctx, category.Timeout, func(ctx context.Context) error {
		if !batches {
			return category.Backend.Search(ctx, trip.searches[0])
		}
		trip.outcomes = batch.SearchBatch(ctx, trip.searches)
		return nil
	})
	return trip
}

func (t *roundTrip) wait(ctx context.Context) {
	err := t.call.wait()
	for i, p := range t.parts {
		p.err = err
		if err == nil && t.outcomes != nil {
			p.err = t.outcomes[i]
		}
		if p.err == nil {
			p.Answer = t.searches[i].Answer
		}
		p.category.observe(ctx, p.err, p.LeftOut)
	}
}
