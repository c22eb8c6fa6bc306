package memory_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory"
)

var subject = backendtest.Subject{Open: open, Folds: true, Close: true, Ordered: true, Worlds: 40}

func open(t *testing.T, rows []backendtest.Row) records.Backend {
	t.Helper()
	index := memory.New()
	if err := index.Replace(t.Context(), backendtest.Read(rows)); err != nil {
		t.Fatal(err)
	}
	return index
}

func TestBackend(t *testing.T) { backendtest.Run(t, subject) }

func TestStore(t *testing.T) {
	backendtest.RunStore(t, subject, func(*testing.T) (records.Store, records.Backend) {
		index := memory.New()
		return index, index
	})
}

// Bit sets, and intersections that go from one block into the next, take this many rows.
func TestSeveralBlocksAgreeWithAScan(t *testing.T) {
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(150_000)
	for i := range 20_000 {
		rows[i].Name = rows[i%10].Name // long runs of one title are indexed under more prefixes
	}
	subject.Compare(t, r, open(t, rows), rows, 120)
}

func TestAWideScopeAgreesWithAScan(t *testing.T) {
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(70_000)
	var ours []string
	for i := range rows {
		rows[i].Orgs = []string{strconv.Itoa(r.IntN(1 + r.IntN(1+r.IntN(2000))))}
		if i < 300 {
			ours = append(ours, rows[i].Orgs...)
		}
	}
	slices.Sort(ours)
	scope, index := backendtest.Member(slices.Compact(ours)...), open(t, rows)
	scan, err := backendtest.NewScan(backendtest.Read(rows))
	if err != nil {
		t.Fatal(err)
	}
	for range 30 {
		query := r.Query(rows)
		got, _ := backendtest.Ask(index, scope, query)
		if err := subject.Judge(got, scan.Search(scope, query)); err != nil {
			t.Fatalf("%+q: %v", query, err)
		}
	}
}

func TestOneOrganizationCannotChangeAnothersAnswers(t *testing.T) {
	for world := range 10 {
		t.Run(strconv.Itoa(world), func(t *testing.T) {
			r := backendtest.NewRandom(t, true)
			const ours = "1"
			isOurs := func(row backendtest.Row) bool { return slices.Contains(row.Orgs, ours) }
			rows := r.Rows(600)
			// The others' rows all change, and grow tenfold. They share ids and words with ours.
			changed := append(slices.DeleteFunc(r.Rows(6000), isOurs),
				slices.DeleteFunc(slices.Clone(rows), func(row backendtest.Row) bool { return !isOurs(row) })...)
			before, after := open(t, rows), memory.New()
			for _, table := range [][]backendtest.Row{rows, changed} {
				if err := after.Replace(t.Context(), backendtest.Read(table)); err != nil {
					t.Fatal(err)
				}
			}
			for range 300 {
				query := r.Query(changed)
				want, _ := backendtest.Ask(before, backendtest.Member(ours), query)
				got, _ := backendtest.Ask(after, backendtest.Member(ours), query)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%+q changed (-before +after):\n%s", query, diff)
				}
			}
		})
	}
}
