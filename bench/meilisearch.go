package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/records"
)

// meilisearchSettings keeps typos, as Dowser does, and drops the ranking rules that short names have no use for.
const meilisearchSettings = `{
  "searchableAttributes": %s, "filterableAttributes": ["org_ids"], "displayedAttributes": ["id", "title", "subtitle"],
  "rankingRules": ["words", "typo", "exactness"], "typoTolerance": {"enabled": %t}, "pagination": {"maxTotalHits": %d}}`

// startMeilisearch gives a peer that matches the starts of words, and has no substrings.
func startMeilisearch(ctx context.Context, s *session, w *world.World) (*peer, error) {
	addrs, err := rig.FreeAddrs(1)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "meilisearch", "--http-addr", addrs[0], "--no-analytics", "--log-level", "ERROR",
		"--http-payload-size-limit", "10GB", "--max-indexing-memory", "6GB", "--max-indexing-threads", fmt.Sprint(runtime.NumCPU()))
	if cmd.Dir, err = os.MkdirTemp(s.Dir, "meilisearch"); err != nil {
		return nil, err
	}
	process, err := rig.Start(ctx, cmd, addrs[0], "/health")
	if err != nil {
		return nil, err
	}
	server := s.jsonServer(addrs[0])
	p := &peer{name: "Meilisearch", stop: process.Stop}
	p.search = func(ctx context.Context, k world.Keystroke) (found, error) {
		return searchMeilisearch(ctx, server, w, k)
	}

	start := time.Now()
	for _, t := range w.Tables() {
		if err := loadMeilisearch(ctx, server, t); err != nil {
			p.stop()
			return nil, err
		}
	}
	p.loaded = time.Since(start)
	return p, nil
}

// loadMeilisearch sends the settings first and the rows in one batch, so that nothing is indexed twice.
func loadMeilisearch(ctx context.Context, server *jsonServer, t *world.Table) error {
	searched := []string{"title", "subtitle"}
	if t.Coded {
		searched = searched[:1]
	}
	settings := fmt.Appendf(nil, meilisearchSettings, toJSON(searched), !t.Coded, records.Cap)
	if err := meilisearchTask(ctx, server, http.MethodPatch, "/indexes/"+t.Name+"/settings", settings); err != nil {
		return err
	}
	documents := make([]document, len(t.Rows))
	for i, row := range t.Rows {
		documents[i] = document{ID: row.ID, Title: row.Title, Subtitle: row.Subtitle, Orgs: row.Orgs}
	}
	return meilisearchTask(ctx, server, http.MethodPost, "/indexes/"+t.Name+"/documents?primaryKey=id", toJSON(documents))
}

// meilisearchTask makes a request, and waits for the work that it queues.
func meilisearchTask(ctx context.Context, server *jsonServer, method, path string, body []byte) error {
	var task struct {
		TaskUID int
		Status  string
		Error   struct{ Message string }
	}
	err := server.call(ctx, method, path, body, &task)
	for err == nil && (task.Status == "enqueued" || task.Status == "processing") {
		time.Sleep(50 * time.Millisecond)
		err = server.call(ctx, http.MethodGet, fmt.Sprint("/tasks/", task.TaskUID), nil, &task)
	}
	if err == nil && task.Status != "succeeded" {
		return fmt.Errorf("%s %s: %s", path, task.Status, task.Error.Message)
	}
	return err
}

func searchMeilisearch(ctx context.Context, server *jsonServer, w *world.World, k world.Keystroke) (found, error) {
	type query struct {
		Index    string `json:"indexUid"`
		Q        string `json:"q"`
		Filter   string `json:"filter,omitempty"`
		Limit    int    `json:"limit"`
		Matching string `json:"matchingStrategy"`
	}
	var queries []query
	for _, t := range w.Tables() {
		if k.Caller.Sees(t) {
			q := query{Index: t.Name, Q: k.Query, Limit: records.Cap, Matching: "all"}
			if !k.Caller.Scope.All {
				q.Filter = "org_ids IN " + string(toJSON(k.Caller.Scope.IDs))
			}
			queries = append(queries, q)
		}
	}
	var reply struct {
		Results []struct {
			IndexUID string
			Hits     []struct{ ID string }
		}
	}
	err := server.search(ctx, "/multi-search", toJSON(map[string][]query{"queries": queries}), &reply)
	ids := found{}
	for _, result := range reply.Results {
		for _, hit := range result.Hits {
			ids[result.IndexUID] = append(ids[result.IndexUID], hit.ID)
		}
	}
	return ids, err
}
