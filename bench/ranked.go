package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
)

// A member sees the users of their organizations that are shared or that are theirs, and asks for the active ones.
const rankedUsers = `  - name: users
    allow: "true"
    scope:
      all:
        - {field: org_ids, to: caller.orgs}
        - any: [{field: visibility, to: '["shared"]'}, {field: owner_id, to: "[caller.user]"}]
      unless: caller.staff
    fields: {id: id, title: title, subtitle: subtitle, rank: updated_at, filters: [status]}
    sql: {url: %q, query: "select * from users", updated_at: updated_at, refresh: 1h}
`

// benchRanked measures what a rank, a scope tree and a filter cost, first at rest and then while the ranks change.
func benchRanked(ctx context.Context, s *session) error {
	t, stop, err := s.newLiveTable(ctx)
	if err != nil {
		return err
	}
	defer stop()
	plain, err := t.serve(ctx, "1h")
	if err != nil {
		return err
	}
	others := world.World{Organizations: t.world.Organizations, Vouchers: t.world.Vouchers}
	ranked, err := t.Serve(ctx, "caller: {staff: claims.staff, orgs: claims.org_ids, user: string(claims.sub)}\n"+
		others.Categories(world.FromFile)+fmt.Sprintf(rankedUsers, t.url))
	if err != nil {
		return err
	}
	var contenders []load.Contender
	for _, server := range []struct{ addr, filter string }{{plain.Addr, ""}, {ranked.Addr, "&filter.status=active"}} {
		for _, role := range world.Roles {
			c, err := t.searching(ctx, role, server.addr, func(query, token string) load.Request {
				return load.Get(getSearch.route+"?q="+url.QueryEscape(query)+server.filter, token)
			})
			if err != nil {
				return err
			}
			contenders = append(contenders, c)
		}
	}
	results, err := load.Compare(ctx, s.duration, contenders...)
	if err != nil {
		return err
	}
	plain.Stop()
	s.table("With a rank, a scope of three leaves and a filter", "", "calls a second", "against", "ratio")
	for i, role := range world.Roles {
		s.throughputRow("as "+string(role)+", against the plain case", results[len(world.Roles)+i], results[i])
	}
	return t.reportTouches(ctx, contenders[len(world.Roles):])
}

// reportTouches takes turns between rest and a thousand changes of rank a second, so that a drift in the machine's speed falls on both alike.
func (t *liveTable) reportTouches(ctx context.Context, contenders []load.Contender) error {
	const turns = 4
	var totals [2][]load.Result
	for turn := range 2 * turns {
		stop := func() error { return nil }
		if turn%2 == 1 {
			stop = t.churn(ctx, "update users set updated_at = now() from unnest($1::uuid[], $2::text[], $3::uuid[]) c (id) where users.id = c.id")
		}
		// Polls read each change again for some seconds, so the load on the server takes that long to rise or fall.
		_, err := contenders[0].Run(ctx, t.duration)
		var results []load.Result
		if err == nil {
			results, err = load.Compare(ctx, t.duration/2, contenders...)
		}
		if err := errors.Join(err, stop()); err != nil {
			return err
		}
		total := slices.Grow(totals[turn%2], len(results))[:len(results)]
		for i := range results {
			total[i] = total[i].Plus(results[i])
		}
		totals[turn%2] = total
	}
	for i, c := range contenders {
		t.throughputRow("as "+c.Name+" under 1,000 changes of rank a second, against none", totals[1][i], totals[0][i])
	}
	return nil
}

func (s *session) throughputRow(name string, measured, against load.Result) {
	s.row(name, figure(measured.Throughput()), figure(against.Throughput()), percent(measured.Throughput(), against.Throughput()))
}
