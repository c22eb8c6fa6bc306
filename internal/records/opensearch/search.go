package opensearch

import (
	"context"
	"fmt"
	"net/http"
)

// rowsOnly spares OpenSearch from counting matches and from unpacking stored fields.
const rowsOnly = `"track_total_hits":false,"stored_fields":"_none_","docvalue_fields":["row"]`

// The filter leaves out an error's reason, which may quote the query.
const searchManyPath = "/_msearch?filter_path=responses.status,responses.error.type,responses.timed_out,responses._shards,responses.hits.hits.fields"

type searchReply struct {
	outcome
	TimedOut bool   `json:"timed_out"`
	Shards   shards `json:"_shards"`
	Hits     struct {
		Hits []hit `json:"hits"`
	} `json:"hits"`
	Aggregations struct {
		Buckets struct {
			Buckets []bucketSum `json:"buckets"`
		} `json:"by_bucket"`
	} `json:"aggregations"`
}

// shards counts the shards that a request went to. OpenSearch answers 200 even if some of them failed.
type shards struct {
	Total      int `json:"total"`
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
}

type hit struct {
	Key    key      `json:"_id"`
	Rank   [1]int64 `json:"sort"`
	Fields struct {
		Row [1]packedRow `json:"row"`
	} `json:"fields"`
}

// checkComplete fails unless every shard answered in full.
func (r *searchReply) checkComplete() error {
	if r.TimedOut || r.Shards.Failed > 0 || r.Shards.Successful < max(r.Shards.Total, 1) {
		return errPartial
	}
	return nil
}

// rows returns what one search of a searchMany found.
func (r *searchReply) rows() ([]packedRow, error) {
	if err := r.err(); err != nil {
		return nil, withoutReason(err)
	}
	rows := make([]packedRow, len(r.Hits.Hits))
	for i := range rows {
		rows[i] = r.Hits.Hits[i].Fields.Row[0]
	}
	return rows, r.checkComplete()
}

// searchMany sends count searches in one round trip.
func (c *Cluster) searchMany(ctx context.Context, body []byte, count int) ([]searchReply, error) {
	reply := struct {
		Responses []searchReply `json:"responses"`
	}{make([]searchReply, 0, count)}
	if err := c.call(ctx, http.MethodPost, searchManyPath, body, &reply); err != nil {
		return nil, withoutReason(err)
	}
	if len(reply.Responses) != count {
		return nil, errPartial
	}
	return reply.Responses, nil
}

// search reads an index on behalf of a sync, and so retries.
func (c *Cluster) search(ctx context.Context, i index, body string) (*searchReply, error) {
	var reply searchReply
	err := retry(ctx, func(ctx context.Context) error {
		reply = searchReply{}
		if err := c.call(ctx, http.MethodPost, "/"+string(i)+"/_search?allow_partial_search_results=false", []byte(body), &reply); err != nil {
			return err
		}
		return reply.checkComplete()
	})
	return &reply, err
}

// keys returns the keys of the documents that match, each mapped to false.
func (c *Cluster) keys(ctx context.Context, i index, matching clause) (map[key]bool, error) {
	const page = 10_000 // This is the most that OpenSearch returns by default.
	keys := map[key]bool{}
	for after := int64(-1); ; {
		reply, err := c.search(ctx, i, fmt.Sprintf(`{"track_total_hits":false,"size":%d,"sort":["rank"],"search_after":[%d],"query":%s}`, page, after, matching))
		if err != nil {
			return nil, err
		}
		for _, hit := range reply.Hits.Hits {
			keys[hit.Key], after = false, hit.Rank[0]
		}
		if len(reply.Hits.Hits) < page {
			return keys, nil
		}
	}
}
