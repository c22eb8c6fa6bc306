package searchtest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// Require skips the test, or under CI fails it, where OpenSearch is not installed.
func Require(t testing.TB) {
	t.Helper()
	testenv.Require(t, "opensearch", "micromamba create -p DIR -c conda-forge opensearch, then put DIR/bin on PATH")
}

var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Shared returns the URL of a node that all of a package's tests use, and an
// index prefix for this test alone. TestMain must call StopShared.
// DOWSER_TEST_OPENSEARCH names a running node to use in place of starting one.
func Shared(t testing.TB) (url, prefix string) {
	t.Helper()
	prefix = "test-" + strings.ToLower(rand.Text()[:8])
	if url := os.Getenv("DOWSER_TEST_OPENSEARCH"); url != "" {
		return url, prefix
	}
	Require(t)
	shared.once.Do(func() { shared.cluster, shared.err = Start(context.Background(), Options{}) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster.URL(), prefix
}

// StopShared ends the node that Shared started, if it did.
func StopShared() {
	if shared.cluster != nil {
		_ = shared.cluster.Stop() // at worst a temporary folder stays behind
	}
}
