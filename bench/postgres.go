package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// Everything fits in memory. The planner must see each query's text to choose
// between the indexes, and parallel workers or JIT would only cost short queries time.
var postgresSettings = []string{
	"shared_buffers=2GB", "work_mem=64MB", "maintenance_work_mem=1GB", "effective_cache_size=8GB", "max_wal_size=8GB", "random_page_cost=1.1",
	"max_parallel_workers_per_gather=0", "jit=off", "plan_cache_mode=force_custom_plan",
}

// startPostgres keeps two folded columns for each table: title and subtitle or,
// for a code, its two spellings. B-trees answer exact and prefix, and pg_trgm substring.
func startPostgres(ctx context.Context, s *session, w *world.World) (*peer, error) {
	server, err := dbtest.StartPostgres(postgresSettings...)
	if err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(server.URL)
	if err != nil {
		server.Stop()
		return nil, err
	}
	config.MaxConns = int32(s.connections) //nolint:gosec // a small flag
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		server.Stop()
		return nil, err
	}
	p := &peer{name: "PostgreSQL", substrings: true, stop: func() { pool.Close(); server.Stop() }}
	p.search = func(ctx context.Context, k world.Keystroke) (found, error) { return searchPostgres(ctx, pool, w, k) }

	start := time.Now()
	for _, t := range w.Tables() {
		if err := loadPostgres(ctx, pool, t); err != nil {
			p.stop()
			return nil, err
		}
	}
	p.loaded = time.Since(start)
	return p, nil
}

func loadPostgres(ctx context.Context, pool *pgxpool.Pool, t *world.Table) error {
	_, err := pool.Exec(ctx, fmt.Sprintf(`create extension if not exists pg_trgm;
		create table %s (id text, title text, subtitle text, org_ids text[], a text collate "C.utf8", b text collate "C.utf8")`, t.Name))
	if err != nil {
		return err
	}
	_, err = pool.CopyFrom(ctx, pgx.Identifier{t.Name}, []string{"id", "title", "subtitle", "org_ids", "a", "b"},
		pgx.CopyFromSlice(len(t.Rows), func(i int) ([]any, error) {
			row := t.Rows[i]
			a, b := fold.Text(row.Title), fold.Text(row.Subtitle)
			if t.Coded {
				b = string(fold.AppendCode(nil, []byte(a)))
			}
			return []any{row.ID, row.Title, row.Subtitle, row.Orgs, a, b}, nil
		}))
	statements := []string{
		"create index on %s (a text_pattern_ops)", "create index on %s (b text_pattern_ops)",
		"create index on %s using gin (a gin_trgm_ops, b gin_trgm_ops)",
	}
	if t.Scoped {
		statements = append(statements, "create index on %s using gin (org_ids)")
	}
	for _, statement := range append(statements, "vacuum analyze %s") {
		if err == nil {
			_, err = pool.Exec(ctx, fmt.Sprintf(statement, t.Name))
		}
	}
	return err
}

// postgresSearch has a LIMIT for each tier. The outer one keeps a later tier from running once ten are found.
func postgresSearch(table, scope string) string {
	tiers := []string{
		"(a = $1 or b = $2)",
		"(a like $3 || '%' or b like $4 || '%') and not (a = $1 or b = $2)",
		"(a like '%' || $3 || '%' or b like '%' || $4 || '%') and not (a like $3 || '%' or b like $4 || '%')",
	}
	for i, tier := range tiers {
		tiers[i] = fmt.Sprintf("(select id, title, subtitle from %s where %s%s limit %d)", table, tier, scope, records.Cap)
	}
	return fmt.Sprintf("%s limit %d", strings.Join(tiers, " union all "), records.Cap)
}

var escapeLike = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace

func searchPostgres(ctx context.Context, pool *pgxpool.Pool, w *world.World, k world.Keystroke) (found, error) {
	ids, q := found{}, records.NewQuery(k.Query)
	if q == nil {
		return ids, nil
	}
	var batch pgx.Batch
	for _, t := range w.Tables() {
		if !k.Caller.Sees(t) {
			continue
		}
		second := q.Text
		if t.Coded && q.Code != "" {
			second = q.Code
		}
		scope, args := "", []any{q.Text, second, escapeLike(q.Text), escapeLike(second)}
		if !k.Caller.Scope.All {
			scope, args = " and org_ids && $5", append(args, k.Caller.Scope.IDs)
		}
		batch.Queue(postgresSearch(t.Name, scope), args...).Query(func(rows pgx.Rows) error {
			var id, title, subtitle string
			_, err := pgx.ForEachRow(rows, []any{&id, &title, &subtitle}, func() error {
				ids[t.Name] = append(ids[t.Name], id)
				return nil
			})
			return err
		})
	}
	return ids, pool.SendBatch(ctx, &batch).Close()
}
