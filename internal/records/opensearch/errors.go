package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

var (
	errUnreachable = errors.New("cannot reach OpenSearch")
	errPartial     = errors.New("OpenSearch answered in part: a shard failed or timed out")
	errNotSynced   = errors.New("OpenSearch has no index for this category's fields and this release: run `dowser sync`")
)

// outcome is how a request ended, or one item of a request that holds many.
type outcome struct {
	Status int `json:"status"`
	Error  struct {
		Type   string `json:"type"`
		Reason string `json:"reason"`
	} `json:"error"`
}

func (o *outcome) err() error {
	if o.Status/100 == 2 {
		return nil
	}
	return &refusalError{o.Status, o.Error.Type, o.Error.Reason}
}

type refusalError struct {
	status       int
	kind, reason string
}

func (e *refusalError) Error() string {
	text := fmt.Sprintf("OpenSearch answered %d %s", e.status, cmp.Or(e.kind, http.StatusText(e.status)))
	if e.reason != "" {
		return text + ": " + e.reason
	}
	return text
}

// withoutReason drops the part of a refusal that may quote the query.
func withoutReason(err error) error {
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		return &refusalError{status: refusal.status, kind: refusal.kind}
	}
	return err
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		return refusal.status
	}
	return 0
}

// gone reports whether an index was missing.
func gone(err error) bool { return statusOf(err) == http.StatusNotFound }

// passing reports whether a busy or recovering cluster would explain err.
func passing(err error) bool {
	switch statusOf(err) {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return errors.Is(err, errUnreachable) || errors.Is(err, errPartial)
}

// shards is the tally in a reply. OpenSearch answers 200 even where some failed.
type shards struct {
	Total      int `json:"total"`
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
}

// How a sync waits for a cluster that is busy or has lost a node.
const (
	firstPause     = 100 * time.Millisecond
	longestPause   = 10 * time.Second
	patience       = 3 * time.Minute
	requestTimeout = 2 * time.Minute
)

// persist repeats a step, with growing pauses, for as long as its failure may pass.
func persist(ctx context.Context, step func(context.Context) error) error {
	giveUp := time.Now().Add(patience)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := bounded(ctx, step)
		if !passing(err) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		}
	}
}

func bounded(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return step(ctx)
}

// insist is call, repeated while its failure may pass.
func (c *Cluster) insist(ctx context.Context, method, path string, body []byte, reply any) error {
	return persist(ctx, func(ctx context.Context) error { return c.call(ctx, method, path, body, reply) })
}
