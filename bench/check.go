package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

// A scan as staff reads every record, so fewer of those are checked.
var checkedEach = map[world.Role]int{world.Staff: 40, world.Members: 120}

// A question is a keystroke with all that a plain scan finds for it, by table.
type question struct {
	world.Keystroke
	matches map[string]backendtest.Matches
}

// checkAnswers compares Dowser's and the peers' answers to some keystrokes with a plain scan's.
func (s *session) checkAnswers(ctx context.Context, w *world.World, addr string, running []*peer, keystrokes map[world.Role][]world.Keystroke) error {
	var sample []world.Keystroke
	for role, all := range keystrokes {
		for i := range checkedEach[role] {
			sample = append(sample, all[i*len(all)/checkedEach[role]])
		}
	}
	questions, err := scanFor(w, sample)
	if err != nil {
		return err
	}
	if err := s.checkDowser(ctx, addr, questions); err != nil {
		return err
	}
	s.printf("\nDowser's answers to %d keystrokes equal a plain scan's.\n", len(questions))
	for _, p := range running {
		if err := s.checkPeer(ctx, w, p, questions); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func scanFor(w *world.World, keystrokes []world.Keystroke) ([]question, error) {
	defer debug.FreeOSMemory()
	questions := make([]question, len(keystrokes))
	for i, k := range keystrokes {
		questions[i] = question{k, map[string]backendtest.Matches{}}
	}
	for _, t := range w.Tables() {
		scan, err := backendtest.NewScan(t.Records())
		if err != nil {
			return nil, err
		}
		var scans errgroup.Group
		scans.SetLimit(4)
		for _, q := range questions {
			if q.Caller.Sees(t) {
				scans.Go(func() error {
					q.matches[t.Name] = scan.Search(q.Caller.Scope, q.Query)
					return nil
				})
			}
		}
		_ = scans.Wait() // a scan cannot fail
	}
	return questions, nil
}

// reply is what GET /api/search answers.
type reply struct {
	Results []result `json:"results"`
	Close   []result `json:"close_matches"`
	More    []string `json:"more"`
	Failed  []string `json:"failed"`
}

type result struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

func ask(conn *load.Conn, request load.Request) (reply, error) {
	var r reply
	body, err := conn.Do(request)
	if err == nil {
		err = json.Unmarshal(body, &r)
	}
	if err == nil && len(r.Failed) > 0 {
		err = fmt.Errorf("%v did not answer", r.Failed)
	}
	return r, err
}

// summaries words each table's part of the reply as backendtest.Summary does, leaving out the empty ones.
func (r reply) summaries() map[string]string {
	answers := map[string]records.Answer{}
	for i, result := range slices.Concat(r.Results, r.Close) {
		answer, card := answers[result.Type], records.Card{ID: result.ID}
		if answer.More = slices.Contains(r.More, result.Type); i < len(r.Results) {
			answer.Hits = append(answer.Hits, records.Hit{Card: card})
		} else {
			answer.Close = append(answer.Close, card)
		}
		answers[result.Type] = answer
	}
	summaries := map[string]string{}
	for table, answer := range answers {
		summaries[table] = backendtest.Summary(answer)
	}
	return summaries
}

func (s *session) checkDowser(ctx context.Context, addr string, questions []question) error {
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return err
	}
	for _, q := range questions {
		requests, err := s.requests([]world.Keystroke{q.Keystroke}, getSearch.overREST)
		if err != nil {
			return err
		}
		got, err := ask(conn, requests[0])
		if err != nil {
			return err
		}
		want := map[string]string{}
		for table, matches := range q.matches {
			answer := matches.Answer()
			answer.LeadWithAsTyped()
			if summary := backendtest.Summary(answer); summary != "" {
				want[table] = summary
			}
		}
		if !maps.Equal(got.summaries(), want) {
			return fmt.Errorf("for %q Dowser gives %v, and a scan %v", q.Query, got.summaries(), want)
		}
	}
	return nil
}

// checkPeer demands the scope of every peer, and the right tiers of those that have them.
func (s *session) checkPeer(ctx context.Context, w *world.World, p *peer, questions []question) error {
	orgs := make(map[string][]string, len(w.Users.Rows))
	for _, user := range w.Users.Rows {
		orgs[user.ID] = user.Orgs
	}
	var right, wanted int
	for _, q := range questions {
		got, err := p.search(ctx, q.Keystroke)
		if err != nil {
			return err
		}
		for _, t := range w.Tables() {
			ids, matches := got[t.Name], q.matches[t.Name]
			if !q.Caller.Scope.All && slices.ContainsFunc(ids, func(id string) bool { return !overlap(orgs[id], q.Caller.Scope.IDs) }) {
				return fmt.Errorf("%q finds %s outside the caller's scope", q.Query, t.Name)
			}
			gotTiers := tiersOf(ids, matches.Hits)
			var wantTiers []records.Tier
			for _, hit := range matches.Answer().Hits {
				wantTiers = append(wantTiers, hit.Tier)
			}
			if p.substrings && (len(gotTiers) != len(ids) || !slices.Equal(gotTiers, wantTiers)) {
				return fmt.Errorf("%q finds %d %s of the tiers %v, and a scan %v", q.Query, len(ids), t.Name, gotTiers, wantTiers)
			}
			right, wanted = right+len(gotTiers), wanted+len(wantTiers)
		}
	}
	s.printf("%s keeps to the scope, and gives %s as many true matches as the scan.\n", p.name, percent(float64(right), float64(wanted)))
	return nil
}

// tiersOf returns the tiers of those ids that are among the hits.
func tiersOf(ids []string, hits []records.Hit) []records.Tier {
	var tiers []records.Tier
	for _, id := range ids {
		if at := slices.IndexFunc(hits, func(hit records.Hit) bool { return hit.ID == id }); at >= 0 {
			tiers = append(tiers, hits[at].Tier)
		}
	}
	return tiers
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}
