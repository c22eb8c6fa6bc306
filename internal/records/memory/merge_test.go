package memory

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

// A liveTable is an index and the rows that it should hold. Its tests are inside the package so
// that they can choose when a merge ends, and see that each write had the effect that it is there for.
type liveTable struct {
	t      *testing.T
	random *backendtest.Random
	index  *Index
	rows   map[string][]backendtest.Row
}

// padding makes a table too large for an update to merge it.
const padding = " padding"

func newLiveTable(t *testing.T, rows int) *liveTable {
	t.Helper()
	lt := &liveTable{t, backendtest.NewRandom(t, true), New(nil, "orgs"), map[string][]backendtest.Row{}}
	t.Cleanup(lt.index.Close)
	for i, row := range lt.random.Rows(rows) {
		row.ID, row.Email = strconv.Itoa(i), row.Email+strings.Repeat(padding, 2*quickMergeBytes/rows/len(padding))
		lt.rows[row.ID] = []backendtest.Row{row}
	}
	lt.replace()
	return lt
}

func (lt *liveTable) all() (rows []backendtest.Row) {
	for _, id := range slices.Sorted(maps.Keys(lt.rows)) {
		rows = append(rows, lt.rows[id]...)
	}
	return rows
}

func (lt *liveTable) replace() {
	lt.t.Helper()
	if err := lt.index.Replace(lt.t.Context(), backendtest.Read(lt.all())); err != nil {
		lt.t.Fatal(err)
	}
}

// set gives ids their rows.
func (lt *liveTable) set(rows map[string][]backendtest.Row) {
	lt.t.Helper()
	var changes []records.Change
	for id, now := range rows {
		change := records.Change{ID: id}
		for _, row := range now {
			change.Rows = append(change.Rows, row.Record())
		}
		lt.rows[id], changes = now, append(changes, change)
	}
	if err := lt.index.Update(lt.t.Context(), changes); err != nil {
		lt.t.Fatal(err)
	}
}

// edit deletes, touches or replaces about n records, and returns what they were.
func (lt *liveTable) edit(n int) (before map[string][]backendtest.Row) {
	lt.t.Helper()
	before, after := map[string][]backendtest.Row{}, map[string][]backendtest.Row{}
	for _, fresh := range lt.random.Rows(n) {
		fresh.ID = strconv.Itoa(lt.random.IntN(len(lt.rows)))
		touched := slices.Clone(lt.rows[fresh.ID])
		for i := range touched {
			touched[i].Rank = fresh.Rank
		}
		before[fresh.ID], after[fresh.ID] = lt.rows[fresh.ID], [][]backendtest.Row{nil, touched, touched, {fresh}}[lt.random.IntN(4)]
	}
	lt.set(after)
	return before
}

func (lt *liveTable) check() {
	lt.t.Helper()
	backendtest.Subject{Folds: true, Close: true, Ordered: true}.Compare(lt.t, lt.random, lt.index, lt.all(), 40)
	live := 0
	for _, l := range *lt.index.current.Load() {
		live += l.live
	}
	if live != len(lt.all()) {
		lt.t.Fatalf("the index has %d live rows, want %d", live, len(lt.all()))
	}
}

// beginMerge takes all layers into a merge that ends only when finish is called.
func (lt *liveTable) beginMerge() (finish func()) {
	lt.index.merges.Wait()
	m := &merge{layers: *lt.index.current.Load(), cancel: func() {}}
	lt.index.merging = m
	return func() { lt.index.finishMerge(lt.t.Context(), m, m.run(lt.t.Context(), lt.index.newBuilder())) }
}

func TestManyUpdatesAreMergedInTheBackground(t *testing.T) {
	t.Parallel()
	lt := newLiveTable(t, 1000)
	first := (*lt.index.current.Load())[0].segment
	for i := range 60 {
		lt.edit(1 + lt.random.IntN(40))
		if i%20 == 0 {
			lt.check()
		}
	}
	lt.index.merges.Wait()
	lt.check()
	if layers := *lt.index.current.Load(); layers[0].segment == first || len(layers) > 10 {
		t.Errorf("the first segment was never merged, or there are too many: %d", len(layers))
	}
}

func TestChangesMadeDuringAMergeOutliveIt(t *testing.T) {
	t.Parallel()
	lt := newLiveTable(t, 1000)
	before := lt.edit(50)
	finish := lt.beginMerge()
	lt.set(before)      // These come back after the merge has left them out.
	lt.set(lt.edit(50)) // These go and come back while the merge has them.
	lt.edit(100)
	lt.check()
	first := (*lt.index.current.Load())[0].segment
	finish()
	if (*lt.index.current.Load())[0].segment == first {
		t.Fatal("the merge was not used")
	}
	lt.check()
}

func TestAFullReadOutlivesAnOlderMerge(t *testing.T) {
	t.Parallel()
	lt := newLiveTable(t, 1000)
	before := lt.edit(50)
	finish := lt.beginMerge()
	maps.Copy(lt.rows, before)
	for i := range 400 {
		lt.rows[strconv.Itoa(i)] = nil
	}
	lt.replace()
	finish()
	lt.check()
}
