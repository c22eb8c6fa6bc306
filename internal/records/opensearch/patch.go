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

// A larger difference than these allow is rebuilt, not patched. They are a judgement, meant to bound
// a patch's memory and yet have room for a rank that changes whenever a row is touched.
const (
	maxComparedRows = 2_000_000
	// A patch may write a quarter of the rows, within these bounds.
	fewWrites, maxWrites = 10_000, 100_000
	maxRowBytes          = 64 << 20
)

var errTooDifferent = errors.New("too many rows differ for a patch")

// patch makes a live index equal to rows without rewriting it. It reads the rows once
// to add up their checksums by bucket, and has the cluster do the same. If any sums
// differ, it reads the rows again, and compares those buckets document by document.
func (s *Store) patch(ctx context.Context, i index, rows records.Rows) error {
	differing, size, err := s.differingBuckets(ctx, i, rows)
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
		if err := d.read(rows, differing, min(max(size/4, fewWrites), maxWrites)); err != nil {
			return err
		}
	}
	for _, keys := range d.requests() {
		if err := s.writeUnlessPending(ctx, i, &d, keys); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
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

// writeUnlessPending leaves out the ids that an Update has changed since the read. It
// holds off updates for one request at a time, so that a large patch does not stall the polls.
func (s *Store) writeUnlessPending(ctx context.Context, i index, d *difference, keys []key) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	newer := map[idHash]bool{}
	for id := range s.pending {
		newer[hashID(id)] = true
	}
	return s.write(ctx, i, d, slices.DeleteFunc(keys, func(k key) bool { return newer[k.idHash()] }))
}

type bucketSum struct {
	Bucket int `json:"key"`
	Rows   int `json:"doc_count"`
	Sum    struct {
		Value float64 `json:"value"`
	} `json:"sum"`
}

// differingBuckets returns, in order, the buckets in which an index differs from rows, and how many rows it holds.
func (s *Store) differingBuckets(ctx context.Context, i index, rows records.Rows) (differing []int, size int, _ error) {
	if err := s.cluster.refresh(ctx, i); err != nil {
		return nil, 0, err
	}
	reply, err := s.cluster.search(ctx, i, fmt.Sprintf(
		`{"size":0,"aggs":{"by_bucket":{"terms":{"field":"bucket","size":%d},"aggs":{"sum":{"sum":{"field":"checksum"}}}}}}`, buckets))
	if err != nil {
		return nil, 0, err
	}
	balance, held := make([]int64, buckets), make([]int, buckets)
	for _, b := range reply.Aggregations.Buckets.Buckets {
		balance[uint(b.Bucket)%buckets], held[uint(b.Bucket)%buckets] = int64(b.Sum.Value), b.Rows
	}
	var packed packedRow
	var previous key
	for rec, err := range rows {
		if err != nil {
			return nil, 0, err
		}
		// A join may give one row several times, and the index holds it once.
		packed = appendRow(packed[:0], rec)
		if k := keyOf(rec.ID, packed); k != previous {
			balance[k.bucket()] -= k.checksum(i)
			previous = k
		}
	}
	total := 0
	for bucket := range buckets {
		size += held[bucket]
		if balance[bucket] != 0 {
			differing, total = append(differing, bucket), total+held[bucket]
		}
	}
	if total > maxComparedRows {
		return nil, 0, errTooDifferent
	}
	return differing, size, nil
}

// read calls want for the rows in the differing buckets, and leaves in held only the documents to delete.
func (d *difference) read(rows records.Rows, differing []int, writes int) error {
	for rec, err := range rows {
		if err != nil {
			return err
		}
		if _, found := slices.BinarySearch(differing, hashID(rec.ID).bucket()); !found {
			continue
		}
		d.want(rec)
		if len(d.missing) > writes || d.missingBytes > maxRowBytes {
			return errTooDifferent
		}
	}
	maps.DeleteFunc(d.held, func(_ key, wanted bool) bool { return wanted })
	if len(d.held) > writes {
		return errTooDifferent
	}
	return nil
}
