// Package opensearch keeps records in an OpenSearch cluster: a Store for
// `dowser sync` to write to, and a Backend for `dowser serve` to search.
//
// Each row is one document, named by a hash of its content. Dowser folds the
// text, and OpenSearch only cuts it into overlapping grams, so "sam" is a term
// and "samuel" the phrase sam-amu-mue-uel: a true substring test. Scope, tiers
// and cap are all inside the query, and no score depends on term statistics,
// so one organization's rows never move another's answers.
//
//	layout.go    the names of indexes, and their mapping
//	document.go  a row as a document
//	query.go     a query as clauses
//	plan.go      which of those a search sends, and the answer that it makes
//	store.go     Replace and Update, by way of patch.go and rebuild.go
//	sync.go      a feed run into a store, and the state that tells serve of it
package opensearch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/opensearch-project/opensearch-go/v4/opensearchtransport"
)

const idleConnections = 256

// Options describes a cluster, and the indexes that Dowser makes in it.
type Options struct {
	// URL is a node's address, or several with commas between.
	URL                string
	Username, Password string
	// CAFile, if set, holds the authority that signed the cluster's certificate, as PEM.
	CAFile string
	// Prefix starts the name of every index and alias.
	Prefix           string
	Shards, Replicas int
	// ProbeTimeout bounds each probe of a category's health.
	ProbeTimeout time.Duration
}

// Cluster is a connection to OpenSearch.
type Cluster struct {
	options   Options
	transport *opensearchtransport.Client
}

// Connect prepares a client. The cluster need not be up.
func Connect(options Options) (*Cluster, error) {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost, pool.DisableCompression = 0, idleConnections, true
	settings := opensearchtransport.Config{
		Username: options.Username, Password: options.Password, Transport: pool,
		// These polls need rights over the whole cluster, and ours end at the prefix.
		NodeStatsInterval: -1, MaxRetryClusterHealth: -1,
	}
	for address := range strings.SplitSeq(options.URL, ",") {
		node, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
		if err != nil {
			return nil, fmt.Errorf("opensearch.url: %w", errors.Unwrap(err)) // the whole error quotes the URL
		}
		settings.URLs = append(settings.URLs, node)
	}
	var err error
	if options.CAFile != "" {
		if settings.CACert, err = os.ReadFile(options.CAFile); err != nil {
			return nil, fmt.Errorf("opensearch.ca_file: %w", err)
		}
	}
	transport, err := opensearchtransport.New(settings)
	if err != nil {
		return nil, fmt.Errorf("opensearch: %w", err)
	}
	return &Cluster{options, transport}, nil
}

// Close drops the connections.
func (c *Cluster) Close() error { return c.transport.Close() }

// call sends one request, and decodes its reply unless that is nil.
func (c *Cluster) call(ctx context.Context, method, path string, body []byte, reply any) error {
	req, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	res, err := c.transport.Stream(req)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnreachable, err)
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnreachable, err)
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		var refused outcome
		_ = json.Unmarshal(text, &refused) // a proxy's page has only its status to give
		refused.Status = res.StatusCode
		return refused.err()
	}
	if reply == nil {
		return nil
	}
	if err := json.Unmarshal(text, reply); err != nil {
		return fmt.Errorf("read OpenSearch's reply: %w", err)
	}
	return nil
}
