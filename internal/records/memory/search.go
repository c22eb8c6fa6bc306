package memory

import (
	"context"
	"sync"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// A searcher is the working memory of one search. Searchers are pooled, so that a search allocates
// next to nothing.
type searcher struct {
	*records.Search
	views  []view
	top    topK
	pacer  pacer
	arena  posting.Arena
	lookup gram.Lookup

	// The rest are buffers. sets is a stack of the operands that are being collected.
	sets        []posting.Set
	walked      posting.Set
	key         []byte
	passages    records.LongText
	corrections []string
	rows        []uint32
}

var searchers = sync.Pool{New: func() any { return new(searcher) }}

// Search implements records.Backend.
func (x *Index) Search(ctx context.Context, search *records.Search) error {
	s, _ := searchers.Get().(*searcher)
	s.Search, s.pacer = search, newPacer(ctx)
	s.openViews(*x.current.Load())
	err := s.findHits()
	if err == nil && !s.More && len(s.Query.Words) > 0 {
		err = s.findClose()
	}
	s.release()
	return err
}

// release returns s to the pool. It first drops all pointers into the index, so that the pool does
// not keep a replaced segment alive.
func (s *searcher) release() {
	s.top.reset(0)
	s.arena.Reset()
	for i := range s.views {
		s.views[i].reset()
	}
	clear(s.passages[:cap(s.passages)])
	clear(s.corrections[:cap(s.corrections)])
	s.Search, s.pacer, s.walked = nil, pacer{}, posting.Set{}
	searchers.Put(s)
}

// longText returns a row's long text, which is valid until the next call. Reading it counts as work.
func (s *searcher) longText(l *layer, row storedRow) records.LongText {
	if !l.hasLongText() {
		return nil
	}
	entry := row.rest().longText
	s.pacer.spend(len(entry.fields))
	s.passages = entry.appendPassages(s.passages[:0])
	return s.passages
}
