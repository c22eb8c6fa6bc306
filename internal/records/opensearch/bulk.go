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

func (b *batch) put(r *records.Record, packed row, k key) {
	b.open("index", k)
	b.body = append(appendDocument(b.body, r, packed, k, b.index), '\n')
	b.close()
}

func (b *batch) delete(k key) {
	b.open("delete", k)
	b.close()
}

// open routes by bucket, so that an id's old row and its new one change places in one shard's refresh.
func (b *batch) open(action string, k key) {
	b.body = k.appendText(append(append(append(b.body, `{"`...), action...), `":{"_id":"`...))
	b.body = strconv.AppendInt(append(b.body, `","routing":"`...), int64(k.bucket()), 10)
	b.body = append(b.body, "\"}}\n"...)
}

func (b *batch) close() { b.ends = append(b.ends, len(b.body)) }

// send writes the batch, and sends again those items that the cluster was too
// busy for. With show, searches see the writes by the time that it returns.
func (c *Cluster) send(ctx context.Context, b *batch, show bool) error {
	if len(b.ends) == 0 {
		return nil
	}
	path := fmt.Sprintf("/%s/_bulk?require_alias=true&refresh=%t&filter_path=items.*.status,items.*.error", b.index.inlet(), show)
	return persist(ctx, func(ctx context.Context) error {
		var reply struct {
			Items []bulkItem `json:"items"`
		}
		err := c.call(ctx, http.MethodPost, path, b.body, &reply)
		if err == nil {
			b, err = b.refused(reply.Items)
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
		return nil // the document was gone already
	}
	return item.Delete.err()
}

// refused returns the writes that may yet succeed, and why they did not.
func (b *batch) refused(items []bulkItem) (*batch, error) {
	if len(items) != len(b.ends) {
		return b, errPartial
	}
	rest := &batch{index: b.index}
	var cause error
	from := 0
	for i, end := range b.ends {
		if err := items[i].err(); passing(err) {
			rest.body, cause = append(rest.body, b.body[from:end]...), err
			rest.close()
		} else if err != nil {
			return b, err
		}
		from = end
	}
	return rest, cause
}

// refresh shows searches all that has been written to an index.
func (c *Cluster) refresh(ctx context.Context, i index) error {
	return persist(ctx, func(ctx context.Context) error {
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
