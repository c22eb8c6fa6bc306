package memory

import (
	"context"

	"github.com/dowser-search/dowser/internal/fair"
)

// Work is counted in bytes of text graded, or in what takes about as long.
const (
	candidateWork = 1  // testing one candidate against one list
	lookupWork    = 64 // a cache miss
	// paceEvery is more work than most searches do, and takes well under a millisecond on any text.
	paceEvery = 32 << 10
)

// A pacer counts a search's work, so that it seldom has to read the clock.
type pacer struct {
	ctx  context.Context
	left int
	// err is why the search must stop. Once it is set, left stays below zero.
	err error
}

// newPacer begins with no work left, since the call may have used up its time on other categories.
func newPacer(ctx context.Context) pacer { return pacer{ctx: ctx} }

// spend reports whether the search may go on to do so much work.
func (p *pacer) spend(work int) bool {
	p.left -= work
	return p.left >= 0 || p.pace()
}

func (p *pacer) pace() bool {
	if p.err == nil {
		p.err = fair.TurnOf(p.ctx).Pace(p.ctx)
	}
	if p.err == nil {
		p.left = paceEvery
	}
	return p.err == nil
}
