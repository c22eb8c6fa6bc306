package opensearch

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/dowser-search/dowser/internal/records"
)

// A batch is the writes of one bulk request. Sending one twice does no harm.
type batch struct {
	index index
	body  []byte
	// ends holds where each write ends in body.
	ends []int
}

func (b *batch) put(r *records.Record, packed packedRow, k key) {
	b.beginWrite("index", k)
	b.body = append(appendDocument(b.body, r, packed, k, b.index), '\n')
	b.endWrite()
}

func (b *batch) delete(k key) {
	b.beginWrite("delete", k)
	b.endWrite()
}

// beginWrite appends an action's line. It routes by bucket, so that an id's old row
// and its new one are in the same shard, where one refresh replaces the first by the second.
func (b *batch) beginWrite(action string, k key) {
	b.body = k.appendText(append(append(append(b.body, `{"`...), action...), `":{"_id":"`...))
	b.body = strconv.AppendInt(append(b.body, `","routing":"`...), int64(k.bucket()), 10)
	b.body = append(b.body, "\"}}\n"...)
}

func (b *batch) endWrite() { b.ends = append(b.ends, len(b.body)) }

// send writes the batch, and sends again those items that the cluster was too
// busy for. With refresh, searches see the writes by the time that it returns.
func (c *Cluster) send(ctx context.Context, b *batch, refresh bool) error {
	if len(b.ends) == 0 {
		return nil
	}
	path := fmt.Sprintf("/%s/_bulk?require_alias=true&refresh=%t&filter_path=items.*.status,items.*.error", b.index.writeAlias(), refresh)
	return retry(ctx, func(ctx context.Context) error {
		var reply struct {
			Items []bulkItem `json:"items"`
		}
		err := c.call(ctx, http.MethodPost, path, b.body, &reply)
		if err == nil {
			b, err = b.toRetry(reply.Items)
		}
		return err
	})
}

type bulkItem struct {
	Index  outcome  `json:"index"`
	Delete *outcome `json:"delete"`
}

func (item *bulkItem) err() error {
	switch {
	case item.Delete == nil:
		return item.Index.err()
	case item.Delete.Status == http.StatusNotFound && item.Delete.Error.Type == "":
		return nil // The document had been deleted already.
	}
	return item.Delete.err()
}

// toRetry returns a batch of the writes that failed and are retryable, with the cause of the last.
func (b *batch) toRetry(items []bulkItem) (*batch, error) {
	if len(items) != len(b.ends) {
		return b, errPartial
	}
	rest := &batch{index: b.index}
	var cause error
	from := 0
	for i, end := range b.ends {
		err := items[i].err()
		if isRetryable(err) {
			rest.body, cause = append(rest.body, b.body[from:end]...), err
			rest.endWrite()
		} else if err != nil {
			return b, err
		}
		from = end
	}
	return rest, cause
}

// refresh makes all writes to an index visible to searches.
func (c *Cluster) refresh(ctx context.Context, i index) error {
	return retry(ctx, func(ctx context.Context) error {
		var reply struct {
			Shards shards `json:"_shards"`
		}
		err := c.call(ctx, http.MethodPost, "/"+string(i)+"/_refresh", nil, &reply)
		if err == nil && reply.Shards.Failed > 0 {
			return errPartial
		}
		return err
	})
}
