package sqldb

import (
	"strings"
	"sync"
)

// Pools gives all who name the same URL the same DB, so that a database sees one bounded
// pool however many categories and lookups read it. The zero value is ready to use.
type Pools struct {
	mu    sync.Mutex
	byURL map[string]*DB
}

// Open returns the URL's DB. It belongs to p, so the caller does not close it.
func (p *Pools) Open(url string) (*DB, error) {
	url = strings.TrimSpace(url)
	p.mu.Lock()
	defer p.mu.Unlock()
	if db, ok := p.byURL[url]; ok {
		return db, nil
	}
	db, err := Open(url)
	if err != nil {
		return nil, err
	}
	if p.byURL == nil {
		p.byURL = map[string]*DB{}
	}
	p.byURL[url] = db
	return db, nil
}

// Close closes every DB.
func (p *Pools) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, db := range p.byURL {
		closing.Go(db.Close)
	}
	closing.Wait()
	p.byURL = nil
}
