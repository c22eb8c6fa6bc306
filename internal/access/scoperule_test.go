package access_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/access"
)

// truth is a value of Kleene's logic, in which `all` is the least and `any` the greatest.
type truth int

const (
	no truth = iota
	unknown
	yes
)

// tooMany is a `to` that is always unknown. It is slow to evaluate, and so is drawn seldom.
var tooMany = fmt.Sprintf("lists.range(%d)", access.MaxIDs+1)

// The other expressions that random trees are made of, and what each gives while the lookup is up. Those with
// "lookup" in them are unknown while it is down.
var (
	leafIDs = map[string][]string{
		`["1"]`: {"1"}, `["1", "2"]`: {"1", "2"}, `[]`: nil, `caller.missing`: nil,
		`lookup.map(m, m.id)`: {"2"}, `lookup.filter(m, m.id == 9).map(m, m.id)`: nil,
	}
	unlessTruths = map[string]truth{"": no, "false": no, "true": yes, "caller.broken": no, "size(lookup) > 0": yes, "size(lookup) > 1": no}
)

func pick[V any](random *rand.Rand, choices map[string]V) string {
	return slices.Sorted(maps.Keys(choices))[random.IntN(len(choices))]
}

// randomRule gives each leaf a column of its own, so that rows can make the leaves hold in any combination.
func randomRule(random *rand.Rand, levels int, columns *[]string) (rule access.ScopeRule) {
	if random.IntN(2) == 0 {
		rule.Unless.Source = pick(random, unlessTruths)
	}
	if levels == 1 || len(*columns) >= 4 || random.IntN(4) == 0 {
		rule.Field, rule.To.Source = fmt.Sprint("c", len(*columns)), pick(random, leafIDs)
		if random.IntN(60) == 0 {
			rule.To.Source = tooMany
		}
		*columns = append(*columns, rule.Field)
		return rule
	}
	list := []*[]access.ScopeRule{&rule.All, &rule.Any}[random.IntN(2)]
	for range 1 + random.IntN(3) {
		*list = append(*list, randomRule(random, levels-1, columns))
	}
	return rule
}

// model is the plain meaning of a rule for one row.
func model(rule access.ScopeRule, row map[string]string, down bool) truth {
	holds, unless := no, unlessTruths[rule.Unless.Source]
	if down && strings.Contains(rule.Unless.Source, "lookup") {
		unless = unknown
	}
	switch to := rule.To.Source; {
	case to == tooMany, down && strings.Contains(to, "lookup"):
		return max(unknown, unless)
	case rule.All != nil, slices.Contains(leafIDs[to], row[rule.Field]):
		holds = yes
	}
	for _, below := range rule.All {
		holds = min(holds, model(below, row, down))
	}
	for _, below := range rule.Any {
		holds = max(holds, model(below, row, down))
	}
	return max(holds, unless)
}

// everyRow returns each way in which the columns can hold "1", "2" or nothing.
func everyRow(columns []string) []map[string]string {
	if len(columns) == 0 {
		return []map[string]string{{}}
	}
	var rows []map[string]string
	for _, rest := range everyRow(columns[1:]) {
		for _, value := range []string{"", "1", "2"} {
			row := maps.Clone(rest)
			row[columns[0]] = value
			rows = append(rows, row)
		}
	}
	return rows
}

func TestTreesAgreeWithThreeValuedLogic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	id := identity(t, `{"sub": "u1"}`)
	outcomes := map[string]int{}
	for range 250 {
		var columns []string
		rule := randomRule(random, 4, &columns)
		lookup := &table{rows: decode[[]any](t, `[{"id": 2}]`), expires: time.Now().Add(time.Minute)}
		p := treePolicy(t, rule, lookup)
		rows := everyRow(columns)
		for _, down := range []bool{false, true} {
			if down {
				lookup.err = errors.New("down")
			}
			decision, verdict := p.Grant(t.Context(), id).For("users"), p.Explain(t.Context(), id).Categories[0]
			couldChange := slices.ContainsFunc(rows, func(row map[string]string) bool { return model(rule, row, down) == unknown })
			if decision.Failed != couldChange || decision.Allowed == couldChange || verdict.Failed != couldChange {
				t.Fatalf("down is %t: got %+v for %+v", down, decision, rule)
			}
			outcomes[fmt.Sprintf("down %t, failed %t", down, couldChange)]++
			if couldChange {
				continue
			}
			for _, row := range rows {
				holds := decision.Scope.Holds(func(leaf *access.Scope) bool { return leaf.Has(row[leaf.Field]) })
				judged, _ := verdict.Scope.Judge(func(field string) []string { return []string{row[field]} })
				if want := model(rule, row, down) == yes; holds != want || judged != want {
					t.Fatalf("down is %t: %v gets %t, and is explained as %t, under %+v", down, row, holds, judged, rule)
				}
			}
		}
	}
	if len(outcomes) != 4 {
		t.Errorf("some kind of outcome was never tried: %v", outcomes)
	}
}

// treePolicy has the caller's keys that leafIDs and unlessTruths read.
func treePolicy(t *testing.T, rule access.ScopeRule, lookup access.Lookup) *access.Policy {
	t.Helper()
	opts := rules{`missing: 'claims.none.map(o, string(o))', broken: claims.none`, "true", "none"}.options(t, lookup)
	opts.Categories[0].Scope, opts.Categories[0].Unscoped = rule, false
	return compile(t, opts)
}

func leaf(field, to string) access.ScopeRule {
	return access.ScopeRule{Field: field, To: access.Expr{Source: to}}
}

func TestEveryLeafOfATreeCounts(t *testing.T) {
	lookup := &table{rows: decode[[]any](t, `[{"id": "`+strings.Repeat("x", 5000)+`", "role": "a"}]`), expires: time.Now().Add(time.Minute)}
	inner := access.ScopeRule{Any: []access.ScopeRule{leaf("b", "[2]"), leaf("c", "lookup.map(m, m.id)")}, Unless: access.Expr{Source: `lookup[0].role == "b"`}}
	p := treePolicy(t, access.ScopeRule{All: []access.ScopeRule{leaf("a", "[1]"), inner}}, lookup)
	if got := fmt.Sprint(lookup.expected); got != "[id role]" {
		t.Errorf("the lookup must have the columns %s", got)
	}
	if size := p.Grant(t.Context(), identity(t, `{"sub": "u1"}`)).Size(); size < 5000 {
		t.Errorf("the grant weighs %d bytes", size)
	}
}

func TestAMistakeInATreeIsNamedByItsPlace(t *testing.T) {
	for want, below := range map[string]access.ScopeRule{
		"scope.all[1].any[0].to: caller.orgs is not defined": {Any: []access.ScopeRule{leaf("b", "caller.orgs")}},
		"a whole `scope`": {Unless: access.Expr{Source: "true"}},
	} {
		_, err := access.Compile(access.Options{Categories: []access.Category{
			{Allow: access.Expr{Source: "true"}, Scope: access.ScopeRule{All: []access.ScopeRule{leaf("a", "[1]"), below}}},
		}})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
