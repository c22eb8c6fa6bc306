package opensearch

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/health"
	"github.com/dowser-search/dowser/internal/records"
)

const (
	// How often a continuous sync looks at its feed's status, and at the cluster.
	lookAtFeed    = 100 * time.Millisecond
	lookAtCluster = 2 * time.Second
	// untilVouchedFor covers the moment between a swap and the feed's word on max_age.
	untilVouchedFor = 10 * time.Second
)

// state is what a sync tells every serve about an index. It is a document of
// that index, so the two change places together.
type state struct {
	Rows int `json:"rows"`
	// Expires is when the rows become too old to serve; zero for never.
	Expires time.Time `json:"expires,omitzero"`
}

const stateSearch = `{` + rowsOnly + `,"query":{"ids":{"values":["state"]}}}` + "\n"

func (c *Cluster) writeState(ctx context.Context, i index, st state) error {
	text, err := json.Marshal(st)
	if err != nil {
		return err
	}
	b := &batch{index: i, body: fmt.Appendf(nil, "{\"index\":{\"_id\":\"state\"}}\n{\"row\":%q}\n", base64.StdEncoding.EncodeToString(text))}
	b.close()
	return c.send(ctx, b, true)
}

func (r *searchReply) state() (st state, err error) {
	rows, err := r.rows()
	if err != nil {
		return st, err
	}
	if len(rows) != 1 {
		return st, errNotSynced
	}
	return st, json.Unmarshal(rows[0], &st)
}

// Feed reads a category's source into a store, and reports each good read to a health.Source.
type Feed interface {
	Once(ctx context.Context, store records.Store, source *health.Source) error
	Run(ctx context.Context, store records.Store, source *health.Source)
}

// Once loads the category. What it loads never grows too old to serve.
func (s *Store) Once(ctx context.Context, feed Feed, source *health.Source) error {
	if err := feed.Once(ctx, s, source); err != nil {
		return err
	}
	err := s.cluster.writeState(ctx, s.live, state{Rows: source.Status().Size})
	if gone(err) {
		return nil // another sync has finished since
	}
	return err
}

// Run keeps the category fresh until ctx ends. When its index goes, by another
// sync's rebuild or with the cluster's data, it starts again from a full read.
func (s *Store) Run(ctx context.Context, feed Feed) {
	s.continuous = true
	for ctx.Err() == nil {
		running, stop := context.WithCancel(ctx)
		source := new(health.Board).Add(s.names.alias)
		var feeding sync.WaitGroup
		feeding.Go(func() { feed.Run(running, s, source) })
		s.vouch(running, source)
		stop()
		feeding.Wait()
		s.live = ""
	}
}

// vouch passes each good read's expiry on to the index, until ctx ends or the index is gone.
func (s *Store) vouch(ctx context.Context, source *health.Source) {
	var told health.Status
	var looked time.Time
	for {
		select {
		case <-time.After(lookAtFeed):
		case <-ctx.Done():
			return
		}
		status := source.Status()
		fresh := !status.Loaded.Equal(told.Loaded)
		if status.Loaded.IsZero() || !fresh && time.Since(looked) < lookAtCluster {
			continue
		}
		i := s.liveIndex()
		var err error
		if fresh {
			err = s.cluster.writeState(ctx, i, state{status.Size, status.Expires})
		} else {
			_, err = s.cluster.search(ctx, i, `{"size":0,"query":{"match_none":{}}}`)
		}
		switch looked = time.Now(); {
		case err == nil:
			told = status
		case gone(err) && i == s.liveIndex():
			s.log.InfoContext(ctx, "the index was replaced or deleted; reading the source again", "index", i)
			return
		case !gone(err) && ctx.Err() == nil:
			s.log.ErrorContext(ctx, "cannot mark the index as fresh", "error", err)
			told = status
		}
	}
}

func (s *Store) liveIndex() index {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live
}
