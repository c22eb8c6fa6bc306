package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/fold"
)

// A hardship is a kind of hard keystroke. Its figure is that of the slowest.
type hardship struct {
	name       string
	keystrokes []world.Keystroke
}

var staff = &world.Caller{Subject: "staff", Scope: access.Scope{All: true}}

func typedBy(caller *world.Caller, queries ...string) []world.Keystroke {
	keystrokes := make([]world.Keystroke, len(queries))
	for i, query := range queries {
		keystrokes[i] = world.Keystroke{Caller: caller, Query: query}
	}
	return keystrokes
}

func benchWorst(ctx context.Context, s *session) error {
	w, dowser, err := s.serveWorld(ctx, "")
	if err != nil {
		return err
	}
	everyday := slices.Concat(w.Keystrokes(world.Staff, world.Everyday, 5000), w.Keystrokes(world.Members, world.Everyday, 5000))
	latencies, err := s.latencyOfEach(ctx, dowser.Addr, everyday)
	if err != nil {
		return err
	}
	median := load.Result{Latencies: latencies}.Percentile(50)
	s.table(fmt.Sprintf("The worst queries, against an everyday median of %s", elapsed(median)), "", "tried", "slowest", "of the median")
	if err := s.reportHardships(ctx, dowser.Addr, median, append(hardships(w, everyday), hardship{"everyday keystrokes", everyday})); err != nil {
		return err
	}
	dowser.Stop()

	const title = "Anna Annabel Lee"
	clones := world.World{Users: world.Table{Name: "clones", Scoped: true, Rows: slices.Clone(w.Users.Rows)}, Organizations: w.Organizations, Vouchers: w.Vouchers}
	for i := range clones.Users.Rows {
		clones.Users.Rows[i].Title = title
	}
	if err := clones.Users.WriteFile(s.Dir); err != nil {
		return err
	}
	if dowser, err = s.Serve(ctx, world.CallerConfig+clones.Categories(world.FromFile)); err != nil {
		return err
	}
	queries := append(substrings(title), "lee anna", "anna lee", "anan lee", "annabel anna q", "annanna", "annabel lee anna annabel")
	member := everyday[len(everyday)-1].Caller
	return s.reportHardships(ctx, dowser.Addr, median, []hardship{
		{figure(float64(len(clones.Users.Rows))) + " identical titles", append(typedBy(staff, queries...), typedBy(member, queries...)...)},
	})
}

// hardships draws on the world's own commonest letters and words, so that they are hard for any seed.
func hardships(w *world.World, everyday []world.Keystroke) []hardship {
	letters, pairs, words := commonest(w, 1, 16), commonest(w, 2, 60), commonest(w, 0, 28)
	var repeats, short []string
	for _, unit := range slices.Concat(letters[:5], pairs[:10], []string{pairs[0] + " ", words[0], words[0] + " "}) {
		for _, length := range []int{6, 12, 200} {
			repeats = append(repeats, strings.Repeat(unit, length/len(unit)))
		}
	}
	for n := 2; n <= 16; n++ {
		short = append(short, pairs[0]+" "+strings.Join(letters[:n], " "), strings.Join(pairs[:n], " "), strings.Join(pairs[len(pairs)-n:], " "))
	}
	short = append(short, strings.Join(pairs, " "), strings.Join(words[:3], " "), strings.Join(words, " "))
	var readings []string
	for n := 2; n <= 16; n++ {
		readings = append(readings, strings.Join(letters[:n], ". ")+".", strings.Join(letters[:n], ".")+"."+pairs[0], strings.Join(pairs[:n], "-"),
			"@"+pairs[n], pairs[n]+" ㅎ", "#"+strconv.Itoa(n), strings.Repeat("ü ae ", n), "+"+strings.Repeat("1 ", n))
	}

	wide := hardship{name: "a caller in 5,000 organizations"}
	orgs := w.Organizations.Rows
	for i, some := range [][]world.Row{orgs[:min(5000, len(orgs))], orgs[max(len(orgs)-5000, 0):]} {
		caller := &world.Caller{Subject: "wide-" + strconv.Itoa(i), Scope: access.Scope{Field: world.OrgsColumn}}
		for _, org := range some {
			caller.Scope.IDs = append(caller.Scope.IDs, org.ID)
		}
		wide.keystrokes = append(wide.keystrokes, typedBy(caller, slices.Concat(pairs[:10], short[:9])...)...)
		for _, k := range everyday[:150] {
			wide.keystrokes = append(wide.keystrokes, typedBy(caller, k.Query)...)
		}
	}
	return []hardship{
		{"two common letters", typedBy(staff, pairs...)}, {"a long repeat", typedBy(staff, repeats...)},
		{"many short words", typedBy(staff, short...)}, {"initials, hyphens and signs", typedBy(staff, readings...)}, wide,
	}
}

// commonest returns the runs of so many letters, or for zero the words, that the users hold most often.
func commonest(w *world.World, length, n int) []string {
	counts := map[string]int{}
	for _, user := range w.Users.Rows[:min(len(w.Users.Rows), 20_000)] {
		for word := range strings.FieldsFuncSeq(fold.Text(user.Title+" "+user.Subtitle), func(r rune) bool { return r < 'a' || r > 'z' }) {
			for i, step := 0, cmp.Or(length, len(word)); i+step <= len(word); i++ {
				counts[word[i:i+step]]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })[:n]
}

func substrings(s string) []string {
	var all []string
	for from := range len(s) {
		for to := from + 2; to <= len(s); to++ {
			all = append(all, s[from:to])
		}
	}
	return all
}

func (s *session) reportHardships(ctx context.Context, addr string, median time.Duration, all []hardship) error {
	for _, h := range all {
		latencies, err := s.latencyOfEach(ctx, addr, h.keystrokes)
		if err != nil {
			return err
		}
		slowest := slices.Max(latencies)
		log.Printf("%s: the slowest is %q", h.name, h.keystrokes[slices.Index(latencies, slowest)].Query)
		s.row(h.name, figure(float64(len(latencies))), elapsed(slowest), times(slowest, median))
	}
	return nil
}

// latencyOfEach goes through the keystrokes five times, one at a time, and returns each one's median.
func (s *session) latencyOfEach(ctx context.Context, addr string, keystrokes []world.Keystroke) ([]time.Duration, error) {
	requests, err := s.requests(keystrokes, getSearch.overREST)
	if err != nil {
		return nil, err
	}
	conn, err := load.Dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	tries := make([]load.Result, len(requests))
	for range 5 {
		for i, request := range requests {
			start := time.Now()
			reply, err := conn.Do(request)
			tries[i].Latencies = append(tries[i].Latencies, time.Since(start))
			if err := cmp.Or(err, load.Check(reply)); err != nil {
				return nil, err
			}
		}
	}
	medians := make([]time.Duration, len(tries))
	for i := range tries {
		medians[i] = tries[i].Percentile(50)
	}
	return medians, nil
}
