package opensearch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
)

var (
	errUnreachable = errors.New("cannot reach OpenSearch")
	errPartial     = errors.New("OpenSearch answered in part: a shard failed or timed out")
	errNotSynced   = errors.New("OpenSearch has no index for this category's fields and this release: run `dowser sync`")
)

// outcome is how a request ended, or how one item of a _bulk or _msearch request did.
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

// isNotFound reports whether an index or an alias was missing.
func isNotFound(err error) bool { return statusOf(err) == http.StatusNotFound }
