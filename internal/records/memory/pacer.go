package memory

import (
	"context"

	"github.com/dowser-search/dowser/internal/fair"
)

// The unit of work is grading one byte of text. The other costs are rough judgements in that unit.
const (
	candidateWork = 1  // testing one candidate against one list
	lookupWork    = 64 // a cache miss
	// rowsPerScanWork is how many signatures can be tested for one unit.
	rowsPerScanWork = 16
	// paceEvery is the work between two calls of pace. It is more than most searches do in all.
	paceEvery = 32 << 10
)

// A pacer lets a long search yield to other callers, and stops a canceled one. It counts the
// search's work, so that it seldom has to read the clock.
type pacer struct {
	ctx    context.Context
	budget int // the work that may be done before the next call of pace
	// err is why the search must stop. Once it is set, budget stays below zero.
	err error
}

// newPacer starts with no budget, since the request may have used up its time on other categories.
func newPacer(ctx context.Context) pacer { return pacer{ctx: ctx} }

// spend takes work from the budget, and reports whether the search may go on.
func (p *pacer) spend(work int) bool {
	p.budget -= work
	return p.budget >= 0 || p.pace()
}

// pace waits for the caller's turn if others are waiting, and renews the budget unless the search
// must stop.
func (p *pacer) pace() bool {
	if p.err == nil {
		p.err = fair.TurnOf(p.ctx).Pace(p.ctx)
	}
	if p.err == nil {
		p.budget = paceEvery
	}
	return p.err == nil
}
