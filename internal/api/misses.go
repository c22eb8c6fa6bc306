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

func (m *misses) add(query string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	miss := Miss{Query: query, Count: 1, Last: time.Now()}
	if i := slices.IndexFunc(m.list, func(old Miss) bool { return old.Query == miss.Query }); i >= 0 {
		miss.Count += m.list[i].Count
		m.list = slices.Delete(m.list, i, i+1)
	} else if len(m.list) == maxMisses {
		m.list = slices.Delete(m.list, 0, 1)
	}
	m.list = append(m.list, miss)
}

// Misses returns the latest queries for which assistants found nothing in the docs, newest first.
func (a *API) Misses() []Miss {
	a.misses.mu.Lock()
	defer a.misses.mu.Unlock()
	list := slices.Clone(a.misses.list)
	slices.Reverse(list)
	return list
}
