package api

import (
	"slices"
	"sync"
	"time"
)

const maxMisses = 100

// Miss is a question that the documentation had no answer to.
type Miss struct {
	Query string
	Count int
	Last  time.Time
}

// misses holds the latest of them, oldest first.
type misses struct {
	mu   sync.Mutex
	list []Miss
}

// NoteMiss keeps an answer's query for the status page, if it found nothing.
// It is for assistants' queries alone: an omnibox sends people's names to the docs too.
func (a *API) NoteMiss(answer *DocsAnswer) {
	if len(answer.Results) > 0 {
		return
	}
	m := &a.misses
	m.mu.Lock()
	defer m.mu.Unlock()
	miss := Miss{Query: answer.Query, Count: 1, Last: time.Now()}
	if i := slices.IndexFunc(m.list, func(old Miss) bool { return old.Query == miss.Query }); i >= 0 {
		miss.Count += m.list[i].Count
		m.list = slices.Delete(m.list, i, i+1)
	} else if len(m.list) == maxMisses {
		m.list = slices.Delete(m.list, 0, 1)
	}
	m.list = append(m.list, miss)
}

// Misses returns what NoteMiss has kept, newest first.
func (a *API) Misses() []Miss {
	a.misses.mu.Lock()
	defer a.misses.mu.Unlock()
	list := slices.Clone(a.misses.list)
	slices.Reverse(list)
	return list
}
