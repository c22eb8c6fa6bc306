//go:build slow

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/testenv/searchtest"
)

func TestTwoNodes(t *testing.T) {
	searchtest.Require(t)
	cluster, err := searchtest.Start(t.Context(), searchtest.Options{Nodes: 2})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })

	const rows = 5000
	p := newProject(t)
	p.setenv("OPENSEARCH", cluster.URL())
	p.write("dowser.yaml", clusterConfig("dowser", 1, "file: users.csv"))
	p.write("users.csv", numberedUsers("Sam", rows))
	p.start("sync").await("the new index is live")
	must(t, cluster.Wait(t.Context()))
	s := p.serve()

	type question struct {
		token, q string
		right    answer
	}
	var questions []question
	for _, token := range []string{p.token(claims{"sub": "s", "staff": true}), p.token(claims{"sub": "m", "orgs": []string{"a"}})} {
		for _, q := range []string{"sam", "sam 0123", "04998", "99", "0042 sam"} {
			right := s.searchREST(token, q, "")
			if len(right.Results)+len(right.CloseMatches) == 0 {
				t.Fatalf("%q finds nothing: %+v", q, right)
			}
			questions = append(questions, question{token, q, right})
		}
	}

	// Every answer, at any moment, must be the right one or an open failure.
	var answered, failed atomic.Int64
	var stop atomic.Bool
	var load sync.WaitGroup
	defer load.Wait()
	defer stop.Store(true)
	for worker := range 4 {
		load.Go(func() {
			for i := worker; !stop.Load() && !t.Failed(); i++ {
				ask := questions[i%len(questions)]
				if got := s.searchREST(ask.token, ask.q, ""); got.Failed != nil {
					same(t, got, answer{Failed: []string{"users"}})
					failed.Add(1)
					time.Sleep(20 * time.Millisecond) // leaves the nodes some processor to start on
				} else {
					same(t, got, ask.right)
					answered.Add(1)
				}
			}
		})
	}
	keepsOn := func(what string, count *atomic.Int64) {
		t.Helper()
		target := count.Load() + 200
		eventually(t, what, func() bool { return count.Load() >= target })
		t.Logf("%s: %d answered and %d failed so far", what, answered.Load(), failed.Load())
	}

	for i, node := range cluster.Nodes {
		keepsOn("both nodes answer", &answered)
		node.Kill()
		keepsOn(fmt.Sprintf("searches go on without node %d", i), &answered)
		must(t, node.Start())
		must(t, cluster.Wait(t.Context()))
	}
	for _, node := range cluster.Nodes {
		node.Kill()
	}
	keepsOn("searches fail openly without any node", &failed)
	for _, node := range cluster.Nodes {
		must(t, node.Start())
	}
	must(t, cluster.Wait(t.Context()))
	keepsOn("serve has recovered", &answered)

	p.write("users.csv", p.read("users.csv")+"new,Latecomer,,a\n")
	eventually(t, "sync has recovered", func() bool {
		return strings.Join(ids(s.searchREST(questions[0].token, "latecomer", "").Results), "") == "users/new"
	})
}
