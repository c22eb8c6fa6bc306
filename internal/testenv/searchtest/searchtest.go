// Package searchtest runs real OpenSearch nodes on loopback, for tests and benchmarks.
package searchtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

const startTimeout = 8 * time.Minute

// Options shapes a cluster. The zero value is one small node that starts quickly.
type Options struct {
	Nodes int
	// Heap, such as "4g", also selects OpenSearch's own JVM options, which start slower and run faster.
	Heap string
}

// Cluster is a set of running nodes.
type Cluster struct {
	Nodes []*Node
	dir   string
}

// Start runs the `opensearch` on PATH, and returns once the nodes have formed a cluster.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "dowser-opensearch-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	if err := c.start(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, opts Options) error {
	count := cmp.Or(opts.Nodes, 1)
	ports, err := freePorts(2 * count)
	if err != nil {
		return err
	}
	if err := os.Chmod(c.dir, 0o755); err != nil {
		return err
	}
	for i := range count {
		node, err := newNode(c.dir, i, ports[i], ports[count:], opts.Heap)
		if err != nil {
			return err
		}
		c.Nodes = append(c.Nodes, node)
		if err := node.Start(); err != nil {
			return err
		}
	}
	return c.Wait(ctx)
}

// URL returns the nodes' addresses as `opensearch.url` takes them.
func (c *Cluster) URL() string {
	var urls []string
	for _, node := range c.Nodes {
		urls = append(urls, node.URL)
	}
	return strings.Join(urls, ",")
}

// Wait returns once every node has joined, and every shard and replica is in place.
func (c *Cluster) Wait(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	health := fmt.Sprintf("/_cluster/health?wait_for_nodes=%d&wait_for_status=green&timeout=1s", len(c.Nodes))
	for _, node := range c.Nodes {
		for !answers(ctx, node.URL+health) {
			select {
			case <-time.After(200 * time.Millisecond):
			case <-node.exited:
				return fmt.Errorf("OpenSearch exited:\n%s", node.log())
			case <-ctx.Done():
				return fmt.Errorf("wait for OpenSearch: %w\n%s", ctx.Err(), node.log())
			}
		}
	}
	return nil
}

// Stop ends the nodes and removes their data.
func (c *Cluster) Stop() error {
	for _, node := range c.Nodes {
		node.Kill()
	}
	return os.RemoveAll(c.dir)
}

func answers(ctx context.Context, url string) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer res.Body.Close()
	return res.StatusCode == http.StatusOK
}

// freePorts holds each port until it has them all, so that none comes twice.
func freePorts(count int) ([]int, error) {
	ports := make([]int, count)
	for i := range ports {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}
