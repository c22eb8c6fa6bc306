package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner"
)

// A rebuild has at most fillRequests bulk requests of about fillBytes under way,
// which bounds its memory. Both numbers are a judgement.
const (
	fillBytes    = 2 << 20
	fillRequests = 4
)

// discardTimeout is shorter than the time that the runner gives a cancelled load to return.
const discardTimeout = 5 * time.Second

// rebuild fills a new index, and only then points searches at it.
func (s *Store) rebuild(ctx context.Context, rows records.Rows) error {
	i, began := s.names.newIndex(), time.Now()
	s.log.InfoContext(ctx, "building a new index", "index", i)
	count, err := s.fill(ctx, i, rows)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		err = s.finish(ctx, i, count)
	}
	if err != nil {
		s.discard(ctx, i)
		return err
	}
	// A swap that reports a failure may yet have happened, so from here on the index stays.
	if err := s.publish(ctx, i); err != nil {
		return err
	}
	s.live = i
	s.log.InfoContext(ctx, "the new index is live", "index", i, "rows", count, "took", time.Since(began).Round(time.Millisecond).String())
	return nil
}

func (s *Store) fill(ctx context.Context, i index, rows records.Rows) (count int, err error) {
	if err := s.create(ctx, i); err != nil {
		return 0, err
	}
	requests, sending := errgroup.WithContext(ctx)
	requests.SetLimit(fillRequests)
	b := &batch{index: i}
	flush := func() {
		full := b
		requests.Go(runner.Recovering(func() error { return s.cluster.send(sending, full, false) }))
		b = &batch{index: i, body: make([]byte, 0, cap(full.body))}
	}
	var packed packedRow
	for rec, err := range rows {
		if err != nil {
			requests.Go(func() error { return err })
			return 0, requests.Wait()
		}
		packed = appendRow(packed[:0], rec)
		b.put(rec, packed, keyOf(rec.ID, packed))
		count++
		if len(b.body) >= fillBytes {
			flush()
			if sending.Err() != nil {
				return 0, cmp.Or(requests.Wait(), ctx.Err())
			}
		}
	}
	flush()
	if err := requests.Wait(); err != nil {
		return 0, err
	}
	if err := s.cluster.refresh(ctx, i); err != nil {
		return 0, err
	}
	s.merge(ctx, i)
	return count, s.cluster.refresh(ctx, i)
}

// merge makes each shard one segment, since a search looks up each of its terms in every segment.
// That only saves time, and the cluster goes on with it after the request ends, so a failure stops nothing.
func (s *Store) merge(ctx context.Context, i index) {
	err := withRequestTimeout(ctx, func(ctx context.Context) error {
		return s.cluster.call(ctx, http.MethodPost, "/"+string(i)+"/_forcemerge?max_num_segments=1", nil, nil)
	})
	if err != nil {
		s.log.InfoContext(ctx, "going on without waiting for the index to be merged", "index", i, "error", err)
	}
}

// finish applies the pending updates to a filled index, and writes its first state.
func (s *Store) finish(ctx context.Context, i index, count int) error {
	if err := s.apply(ctx, i, slices.Collect(maps.Values(s.pending))); err != nil {
		return err
	}
	first := state{Rows: count}
	if s.continuous {
		first.Expires = time.Now().Add(firstExpiry)
	}
	return writeNote(ctx, s.cluster, i, stateID, first)
}

func (s *Store) create(ctx context.Context, i index) error {
	cfg := &s.cluster.options
	body := fmt.Sprintf(`{"aliases":{"%s":{}},`, i.writeAlias()) + fmt.Sprintf(indexTemplate[1:], cfg.Shards, cfg.Replicas)
	err := retry(ctx, func(ctx context.Context) error {
		return s.cluster.call(ctx, http.MethodPut, "/"+string(i), []byte(body), nil)
	})
	if refusal, ok := errors.AsType[*refusalError](err); ok && refusal.kind == "resource_already_exists_exception" {
		return nil // An earlier try worked, but its reply was lost.
	}
	return err
}

// discard deletes an unfinished index, even while the process is stopping. If that fails, the next publish deletes it.
func (s *Store) discard(ctx context.Context, i index) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTimeout)
	defer cancel()
	if err := s.cluster.call(ctx, http.MethodDelete, "/"+string(i), nil, nil); err != nil && !isNotFound(err) {
		s.log.WarnContext(ctx, "an unfinished index stays until the next sync", "index", i, "error", err)
	}
}
