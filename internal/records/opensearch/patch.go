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

// A larger difference than these allow is rebuilt, not patched. They are a judgement, meant
// to keep a patch's memory small and its writes to one request.
const (
	maxComparedRows = 500_000
	maxWrites       = 10_000
	maxRowBytes     = 4 << 20
	// maxRequestBytes is well under the 100 MB that OpenSearch takes by default.
	maxRequestBytes = 24 << 20
)

var errTooDifferent = errors.New("too many rows differ for a patch")

// patch makes a live index equal to rows without rewriting it. It reads the rows once
// to add up their checksums by bucket, and has the cluster do the same. If any sums
// differ, it reads the rows again, and compares those buckets document by document.
func (s *Store) patch(ctx context.Context, i index, rows records.Rows) error {
	differing, err := s.differingBuckets(ctx, i, rows)
	if err != nil {
		return err
	}
	var d difference
	if len(differing) > 0 {
		numbers, _ := json.Marshal(differing) // Integers always encode.
		d.held, err = s.cluster.keys(ctx, i, `{"terms":{"bucket":`+string(numbers)+`}}`)
		if err != nil {
			return err
		}
		if err := d.read(rows, differing); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	newer := map[idHash]bool{}
	for id := range s.pending {
		newer[hashID(id)] = true
	}
	if err := s.write(ctx, i, &d, newer); err != nil {
		return err
	}
	if err := s.apply(ctx, i, slices.Collect(maps.Values(s.pending))); err != nil {
		return err
	}
	if !s.hasReplaced {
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

// differingBuckets returns, in order, the buckets in which an index differs from rows.
func (s *Store) differingBuckets(ctx context.Context, i index, rows records.Rows) ([]int, error) {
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
	var packed packedRow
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
	var differing []int
	total := 0
	for bucket := range buckets {
		if balance[bucket] != 0 {
			differing, total = append(differing, bucket), total+held[bucket]
		}
	}
	if total > maxComparedRows {
		return nil, errTooDifferent
	}
	return differing, nil
}

// difference compares some documents of an index with the rows that they should hold.
type difference struct {
	// held has the documents, each true once it is known to be wanted.
	held map[key]bool
	// missing has the rows that no document holds.
	missing      map[key]packedRow
	missingBytes int
}

// want notes that the index should hold a record.
func (d *difference) want(rec *records.Record) {
	packed := appendRow(nil, rec)
	k := keyOf(rec.ID, packed)
	if _, ok := d.held[k]; ok {
		d.held[k] = true
	} else if d.missing[k] == nil {
		if d.missing == nil {
			d.missing = map[key]packedRow{}
		}
		d.missing[k] = packed
		d.missingBytes += len(packed)
	}
}

// read calls want for the rows in the differing buckets, and leaves in held only the documents to delete.
func (d *difference) read(rows records.Rows, differing []int) error {
	for rec, err := range rows {
		if err != nil {
			return err
		}
		if _, found := slices.BinarySearch(differing, hashID(rec.ID).bucket()); !found {
			continue
		}
		d.want(rec)
		if len(d.missing) > maxWrites || d.missingBytes > maxRowBytes {
			return errTooDifferent
		}
	}
	maps.DeleteFunc(d.held, func(_ key, wanted bool) bool { return wanted })
	if len(d.held) > maxWrites {
		return errTooDifferent
	}
	return nil
}

// write deletes the unwanted documents and adds the missing ones, except for the ids in newer,
// which an Update has changed since. Deletes go first, so that a write that stops
// half way leaves a row missing rather than in its old scope.
func (s *Store) write(ctx context.Context, i index, d *difference, newer map[idHash]bool) error {
	b := &batch{index: i}
	for k, wanted := range d.held {
		if !wanted && !newer[k.idHash()] {
			b.delete(k)
		}
	}
	for k, packed := range d.missing {
		rec, err := packed.record()
		if err != nil {
			return err
		}
		if !newer[k.idHash()] {
			b.put(rec, packed, k)
		}
		if len(b.body) > maxRequestBytes {
			if err := s.cluster.send(ctx, b, true); err != nil {
				return err
			}
			b = &batch{index: i}
		}
	}
	return s.cluster.send(ctx, b, true)
}
