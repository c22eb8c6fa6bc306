package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// A liveTable is the world's users in PostgreSQL, which the benchmark keeps changing.
type liveTable struct {
	*session
	world *world.World
	url   string
	db    *pgxpool.Pool
}

func benchChanges(ctx context.Context, s *session) error {
	w, fromFile, err := s.serveWorld(ctx, "")
	if err != nil {
		return err
	}
	fromFile.Stop()
	postgres, err := dbtest.StartPostgres("shared_buffers=1GB", "max_wal_size=8GB")
	if err != nil {
		return err
	}
	defer postgres.Stop()
	db, err := pgxpool.New(ctx, postgres.URL)
	if err != nil {
		return err
	}
	defer db.Close()
	t := &liveTable{s, w, postgres.URL, db}
	if err := t.fill(ctx); err != nil {
		return err
	}

	// Polls and full reads are measured apart, so each server's refresh suits its part.
	polling, err := t.serve(ctx, "1h")
	if err != nil {
		return err
	}
	s.table(fmt.Sprintf("%s users from PostgreSQL", figure(float64(len(w.Users.Rows)))), "", "measured", "against", "ratio")
	s.row("ready, against from a file", elapsed(polling.Ready), elapsed(fromFile.Ready), times(polling.Ready, fromFile.Ready))
	if err := t.reportPolls(ctx, polling); err != nil {
		return err
	}
	polling.Stop()
	refreshing, err := t.serve(ctx, "1s")
	if err != nil {
		return err
	}
	return t.reportRefresh(ctx, refreshing)
}

func (t *liveTable) fill(ctx context.Context) error {
	_, err := t.db.Exec(ctx, "create table users (id uuid primary key, title text, subtitle text, org_ids uuid[], updated_at timestamptz)")
	if err != nil {
		return err
	}
	users, start := t.world.Users.Rows, time.Now()
	_, err = t.db.CopyFrom(ctx, pgx.Identifier{"users"}, []string{"id", "title", "subtitle", "org_ids", "updated_at"},
		pgx.CopyFromSlice(len(users), func(i int) ([]any, error) {
			return []any{users[i].ID, users[i].Title, users[i].Subtitle, users[i].Orgs, start.Add(-time.Duration(i) * time.Minute)}, nil
		}))
	for _, statement := range []string{"create index on users (updated_at)", "vacuum analyze users", "checkpoint"} {
		if err == nil {
			_, err = t.db.Exec(ctx, statement)
		}
	}
	return err
}

func (t *liveTable) serve(ctx context.Context, refresh string) (*rig.Server, error) {
	return t.Serve(ctx, world.CallerConfig+t.world.Categories(func(table *world.Table) string {
		if !table.Scoped {
			return world.FromFile(table)
		}
		return fmt.Sprintf(`sql: {url: %q, query: "select * from users", updated_at: updated_at, refresh: %s}`, t.url, refresh)
	}))
}

// churn renames and moves a thousand users a second, until the function that it returns is called.
func (t *liveTable) churn(ctx context.Context) (stop func() error) {
	const perSecond, batches = 1000, 10
	stopping, stopped := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for tick := time.Tick(time.Second / batches); err == nil; {
			select {
			case <-stopping:
				stopped <- nil
				return
			case <-tick:
			}
			var ids, titles, orgs []string
			for range perSecond / batches {
				user := t.world.NewUser()
				ids, titles, orgs = append(ids, t.anyUser().ID), append(titles, user.Title), append(orgs, user.Orgs[0])
			}
			_, err = t.db.Exec(ctx, `update users set title = c.title, org_ids = array[c.org], updated_at = now()
				from unnest($1::uuid[], $2::text[], $3::uuid[]) c (id, title, org) where users.id = c.id`, ids, titles, orgs)
		}
		stopped <- err
	}()
	return func() error {
		close(stopping)
		return <-stopped
	}
}

// anyUser leaves out the first, whom the probes change.
func (t *liveTable) anyUser() world.Row {
	return t.world.Users.Rows[1+rand.IntN(len(t.world.Users.Rows)-1)]
}

func (t *liveTable) reportPolls(ctx context.Context, dowser *rig.Server) error {
	var contenders []load.Contender
	for _, role := range world.Roles {
		requests, err := t.requests(t.world.Keystrokes(role, world.Everyday, keystrokesEach), getSearch.overREST)
		if err != nil {
			return err
		}
		c, err := load.HTTP(ctx, string(role), dowser.Addr, t.connections, requests)
		if err != nil {
			return err
		}
		contenders = append(contenders, c)
	}
	quiet, err := load.Compare(ctx, t.duration, contenders...)
	if err != nil {
		return err
	}

	log.Print("changing 1,000 rows a second")
	stop := t.churn(ctx)
	var delays load.Result
	for range max(int(2*t.duration/time.Second), 1) {
		time.Sleep(rand.N(time.Second)) // so as to meet every phase of the polling
		delay, err := t.probe(ctx, dowser, "now()")
		if err != nil {
			return errors.Join(err, stop())
		}
		delays.Latencies = append(delays.Latencies, delay)
	}
	busy, err := load.Compare(ctx, t.duration, contenders...)
	if err := errors.Join(err, stop()); err != nil {
		return err
	}
	t.row("a change is searchable: slowest, against median", elapsed(delays.Percentile(100)), elapsed(delays.Percentile(50)), "")
	for i, c := range contenders {
		t.row("calls a second as "+c.Name+" under 1,000 changes a second, against none",
			figure(busy[i].Throughput()), figure(quiet[i].Throughput()), percent(busy[i].Throughput(), quiet[i].Throughput()))
	}
	return nil
}

func (t *liveTable) reportRefresh(ctx context.Context, dowser *rig.Server) error {
	log.Print("waiting for a full read")
	if err := dowser.ResetPeak(); err != nil {
		return err
	}
	steady, err := dowser.Memory()
	if err != nil {
		return err
	}
	stop := t.churn(ctx)
	// A change that is stamped long ago is seen only by a full read.
	_, err = t.probe(ctx, dowser, "'2000-01-01'")
	if err := errors.Join(err, stop()); err != nil {
		return err
	}
	after, err := dowser.Memory()
	t.row("peak memory through a full read and those changes, against steady", megabytes(after.Peak), megabytes(steady.Now), times(after.Peak, steady.Now))
	return err
}

// probe renames a user, and returns how long it takes until the new name is found.
func (t *liveTable) probe(ctx context.Context, dowser *rig.Server, stamp string) (time.Duration, error) {
	name := fmt.Sprintf("probe%d", rand.Uint64())
	if _, err := t.db.Exec(ctx, "update users set title = $1, updated_at = "+stamp+" where id = $2", name, t.world.Users.Rows[0].ID); err != nil {
		return 0, err
	}
	token, err := t.Token(staff.Claims())
	if err != nil {
		return 0, err
	}
	return t.awaitFound(ctx, dowser.Addr, call{name, token})
}

// awaitFound returns how long it takes until a search finds something.
func (s *session) awaitFound(ctx context.Context, addr string, search call) (time.Duration, error) {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	conn, err := load.Dial(ctx, addr)
	for ; err == nil; time.Sleep(5 * time.Millisecond) {
		var r reply
		if r, err = ask(conn, getSearch.overREST(search.value, search.token)); len(r.Results) > 0 {
			return time.Since(start), err
		}
	}
	return 0, err
}
