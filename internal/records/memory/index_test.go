package memory_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory"
)

var subject = backendtest.Subject{Open: open, Folds: true, Close: true, Ordered: true, Worlds: 25}

func open(t *testing.T, rows []backendtest.Row) records.Backend {
	t.Helper()
	index := memory.New(nil, "orgs")
	if err := index.Replace(t.Context(), backendtest.Read(rows)); err != nil {
		t.Fatal(err)
	}
	return index
}

func TestBackend(t *testing.T) {
	t.Parallel()
	backendtest.Run(t, subject)
}

func TestStore(t *testing.T) {
	t.Parallel()
	backendtest.RunStore(t, subject, func(*testing.T) (records.Store, records.Backend) {
		index := memory.New(nil, "orgs")
		return index, index
	})
}

// Long frequent grams, and lists that are built from several chunks, take this many rows.
func TestALargeTableAgreesWithAScan(t *testing.T) {
	t.Parallel()
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(70_000)
	for i := range rows {
		if i < 10_000 {
			rows[i].Name = rows[i%10].Name
		}
		if i%8 > 0 { // This keeps the scan quick.
			rows[i].Body = ""
		}
	}
	subject.Compare(t, r, open(t, rows), rows, 80)
}

func TestAWideScopeAgreesWithAScan(t *testing.T) {
	t.Parallel()
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(10_000)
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

// The tenants are large enough to be narrowed by their signatures, and some too large for that to leave few rows.
func TestTenantsAgreeWithAScan(t *testing.T) {
	t.Parallel()
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(6000)
	tenant := func() string { return strconv.Itoa(r.IntN(1 + r.IntN(1+r.IntN(20)))) }
	for i := range rows {
		rows[i].Orgs, rows[i].Body, rows[i].Notes = []string{tenant()}, "", "" // With long text, close matches are not narrowed.
	}
	index := open(t, rows)
	scan, err := backendtest.NewScan(backendtest.Read(rows))
	if err != nil {
		t.Fatal(err)
	}
	for range 400 {
		ours := slices.Compact(slices.Sorted(slices.Values([]string{tenant(), tenant()})))
		scope, query := backendtest.Member(ours...), r.Query(rows)
		if r.IntN(3) == 0 {
			scope = access.AllOf(access.AnyOf(scope, r.Scope()), r.Filter())
		}
		got, _ := backendtest.Ask(index, scope, query)
		if err := subject.Judge(got, scan.Search(scope, query)); err != nil {
			t.Fatalf("%+q in %v: %v", query, scope, err)
		}
	}
}

// The other rows all change, and grow tenfold. They share ids and words with those in scope.
func TestHiddenRowsChangeNoAnswer(t *testing.T) {
	for world := range 10 {
		t.Run(strconv.Itoa(world), func(t *testing.T) {
			t.Parallel()
			r := backendtest.NewRandom(t, true)
			scope := access.AllOf(backendtest.Member("1"), access.AnyOf(backendtest.Member("10"), r.Scope()))
			isHidden := func(row backendtest.Row) bool { return !new(row.Record()).In(&scope) }
			rows := r.Rows(400)
			visible := slices.DeleteFunc(slices.Clone(rows), isHidden)
			changed := append(slices.DeleteFunc(r.Rows(3000), func(row backendtest.Row) bool { return !isHidden(row) }), visible...)
			alone, among := open(t, visible), memory.New(nil, "orgs")
			for _, table := range [][]backendtest.Row{rows, changed} {
				if err := among.Replace(t.Context(), backendtest.Read(table)); err != nil {
					t.Fatal(err)
				}
			}
			for range 300 {
				query, filter := r.Query(changed), r.Filter()
				want, wantErr := backendtest.Ask(alone, filter, query)
				got, gotErr := backendtest.Ask(among, access.AllOf(scope, filter), query)
				if diff, err := cmp.Diff(want, got), errors.Join(wantErr, gotErr); diff != "" || err != nil {
					t.Fatalf("%+q changed, or failed with %v (-alone +among others):\n%s", query, err, diff)
				}
			}
		})
	}
}
