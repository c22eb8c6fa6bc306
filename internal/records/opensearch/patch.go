package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dowser-search/dowser/internal/records"
)

// A patch stays within these, which keeps its memory flat and its writes to one request.
const (
	mostSuspects = 500_000
	mostWrites   = 10_000
	mostRowBytes = 4 << 20
	// mostRequestBytes is well under the 100 MB that OpenSearch takes by default.
	mostRequestBytes = 24 << 20
)

var errTooDifferent = errors.New("too many rows differ for a patch")

// patch makes a live index equal to rows without rewriting it. A first read adds
// up checksums by bucket, as the cluster does. Only where two sums differ does a
// second read look for the rows that do.
func (s *Store) patch(ctx context.Context, i index, rows records.Rows) error {
	suspects, err := s.suspects(ctx, i, rows)
	if err != nil {
		return err
	}
	var d difference
	if len(suspects) > 0 {
		numbers, _ := json.Marshal(suspects) // integers always encode
		if d.held, err = s.cluster.keys(ctx, i, `{"terms":{"bucket":`+string(numbers)+`}}`); err != nil {
			return err
		}
		if err := d.read(rows, suspects); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	newer := map[owner]bool{}
	for id := range s.meanwhile {
		newer[ownerOf(id)] = true
	}
	if err := s.write(ctx, i, &d, newer); err != nil {
		return err
	}
	if err := s.apply(ctx, i, slices.Collect(maps.Values(s.meanwhile))); err != nil {
		return err
	}
	if !s.settled {
		if err := s.publish(ctx, i); err != nil {
			return err
		}
		s.log.InfoContext(ctx, "the index needs no rebuild", "index", i, "added", len(d.missing), "removed", len(d.held))
	}
	s.live = i
	return nil
}

type bucketSum struct {
	Bucket int `json:"key"`
	Rows   int `json:"doc_count"`
	Sum    struct {
		Value float64 `json:"value"`
	} `json:"sum"`
}

// suspects returns, in order, the buckets in which an index differs from rows.
func (s *Store) suspects(ctx context.Context, i index, rows records.Rows) ([]int, error) {
	if err := s.cluster.refresh(ctx, i); err != nil {
		return nil, err
	}
	reply, err := s.cluster.search(ctx, i, fmt.Sprintf(
		`{"size":0,"aggs":{"by_bucket":{"terms":{"field":"bucket","size":%d},"aggs":{"sum":{"sum":{"field":"checksum"}}}}}}`, buckets))
	if err != nil {
		return nil, err
	}
	balance, held := make([]int64, buckets), make([]int, buckets)
	for _, b := range reply.Aggregations.Buckets.Buckets {
		balance[uint(b.Bucket)%buckets], held[uint(b.Bucket)%buckets] = int64(b.Sum.Value), b.Rows
	}
	var packed row
	var previous key
	for rec, err := range rows {
		if err != nil {
			return nil, err
		}
		// A join may give one row several times, and the index holds it once.
		packed = appendRow(packed[:0], rec)
		if k := keyOf(rec.ID, packed); k != previous {
			balance[k.bucket()] -= k.checksum(i)
			previous = k
		}
	}
	var suspects []int
	total := 0
	for bucket := range buckets {
		if balance[bucket] != 0 {
			suspects, total = append(suspects, bucket), total+held[bucket]
		}
	}
	if total > mostSuspects {
		return nil, errTooDifferent
	}
	return suspects, nil
}

// difference is what parts some documents of an index from the rows that they should be.
type difference struct {
	// held has the documents, each true once it is known to be wanted.
	held map[key]bool
	// missing has the rows that no document holds.
	missing      map[key]row
	missingBytes int
}

func (d *difference) want(rec *records.Record) {
	packed := appendRow(nil, rec)
	k := keyOf(rec.ID, packed)
	if _, ok := d.held[k]; ok {
		d.held[k] = true
	} else if d.missing[k] == nil {
		if d.missing == nil {
			d.missing = map[key]row{}
		}
		d.missing[k] = packed
		d.missingBytes += len(packed)
	}
}

// read wants the rows that fall in these buckets.
func (d *difference) read(rows records.Rows, suspects []int) error {
	for rec, err := range rows {
		if err != nil {
			return err
		}
		if _, suspect := slices.BinarySearch(suspects, ownerOf(rec.ID).bucket()); suspect {
			if d.want(rec); len(d.missing) > mostWrites || d.missingBytes > mostRowBytes {
				return errTooDifferent
			}
		}
	}
	maps.DeleteFunc(d.held, func(_ key, wanted bool) bool { return wanted })
	if len(d.held) > mostWrites {
		return errTooDifferent
	}
	return nil
}

// write removes a difference, but leaves the newer ids alone. Deletes go
// first: if it stops half way, a row is missing rather than in its old scope.
func (s *Store) write(ctx context.Context, i index, d *difference, newer map[owner]bool) error {
	b := &batch{index: i}
	for k, wanted := range d.held {
		if !wanted && !newer[k.owner()] {
			b.delete(k)
		}
	}
	for k, packed := range d.missing {
		rec, err := packed.record()
		if err != nil {
			return err
		}
		if !newer[k.owner()] {
			b.put(rec, packed, k)
		}
		if len(b.body) > mostRequestBytes {
			if err := s.cluster.send(ctx, b, true); err != nil {
				return err
			}
			b = &batch{index: i}
		}
	}
	return s.cluster.send(ctx, b, true)
}
