package memory

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

// The test is inside the package so that it can see that each write had the effect on the segments that it is there for.
func TestWritesToSeveralBlocksAgreeWithAScan(t *testing.T) {
	t.Parallel()
	r, index := backendtest.NewRandom(t, true), New()
	table := map[string][]backendtest.Row{}
	// Rows that are equal are stored once, so each gets an id of its own.
	insert := func(n int) (ids []string) {
		for _, row := range r.Rows(n) {
			row.ID = strconv.Itoa(len(table))
			table[row.ID], ids = []backendtest.Row{row}, append(ids, row.ID)
		}
		return ids
	}
	// rewrite deletes or replaces about n of the rows, in every block.
	rewrite := func(n int) (ids []string) {
		for _, row := range r.Rows(n) {
			row.ID = strconv.Itoa(r.IntN(len(table)))
			table[row.ID], ids = []backendtest.Row{row}[:r.IntN(2)], append(ids, row.ID)
		}
		return ids
	}
	allRows := func() (rows []backendtest.Row) {
		for _, id := range slices.Sorted(maps.Keys(table)) {
			rows = append(rows, table[id]...)
		}
		return rows
	}
	replace := func() error { return index.Replace(t.Context(), backendtest.Read(allRows())) }
	update := func(ids []string) error {
		var changes []records.Change
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			change := records.Change{ID: id}
			for _, row := range table[id] {
				change.Rows = append(change.Rows, row.Record())
			}
			changes = append(changes, change)
		}
		return index.Update(t.Context(), changes)
	}

	for _, step := range []struct {
		name   string
		write  func() error
		blocks []uint32 // of each segment afterwards
	}{
		{"a first read", func() error { insert(70_000); return replace() }, []uint32{2}},
		{"an update that leaves tombstones", func() error { return update(rewrite(5000)) }, []uint32{2, 1}},
		{"an update that merges into two blocks", func() error { return update(insert(66_000)) }, []uint32{2, 2}},
		{"an update of both segments", func() error { return update(rewrite(5000)) }, []uint32{2, 2, 1}},
		{"a read that merges them all", func() error { rewrite(1000); return replace() }, []uint32{2}},
	} {
		if err := step.write(); err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		var blocks []uint32
		for _, l := range *index.current.Load() {
			blocks = append(blocks, l.postings.blocks)
		}
		if !slices.Equal(blocks, step.blocks) {
			t.Fatalf("%s left segments of %v blocks, want %v", step.name, blocks, step.blocks)
		}
		t.Log("after", step.name)
		backendtest.Subject{Folds: true, Close: true, Ordered: true}.Compare(t, r, index, allRows(), 12)
	}
}
