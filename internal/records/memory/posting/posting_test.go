package posting

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// randomSet returns a set, and for each row whether it must be in it and whether it may.
func randomSet(r *rand.Rand, a *Arena, universe, depth int) (set Set, must, may []bool) {
	must, may = make([]bool, universe), make([]bool, universe)
	if depth == 0 || r.IntN(3) == 0 {
		lists := make([]Set, []int{1, 1, 1, 3, 2 * widestUnion}[r.IntN(5)])
		for i := range lists {
			rows := randomRows(r, universe)
			for _, row := range rows {
				must[row], may[row] = true, true
			}
			lists[i] = Stored(Append(nil, rows, universe, 8<<r.IntN(5)), len(rows))
		}
		if len(lists) == 1 && r.IntN(4) == 0 {
			return Hint(lists[0].data, lists[0].size, 1+r.IntN(100)), must, slices.Repeat([]bool{true}, universe)
		}
		return a.AnyList(slices.DeleteFunc(lists, func(s Set) bool { return s.size == 0 }), universe), must, may
	}
	all := r.IntN(2) == 0
	sets := make([]Set, 2+r.IntN(2))
	for i := range sets {
		var inMust, inMay []bool
		sets[i], inMust, inMay = randomSet(r, a, universe, depth-1)
		for row := range universe {
			if all && i > 0 {
				must[row], may[row] = must[row] && inMust[row], may[row] && inMay[row]
			} else {
				must[row], may[row] = must[row] || inMust[row], may[row] || inMay[row]
			}
		}
	}
	if all {
		return a.All(slices.Concat(sets, []Set{Everything(universe)})...), must, may
	}
	return a.Any(sets...), must, may
}

// randomRows comes in every density, and has gaps of just the sizes that take one more bit.
func randomRows(r *rand.Rand, universe int) (rows []uint32) {
	usual := 1 << r.IntN(18)
	for row := r.IntN(usual); row < universe; {
		rows = append(rows, uint32(row))
		if r.IntN(50) == 0 {
			row += 1<<r.IntN(18) + r.IntN(2)
		} else {
			row += 1 + r.IntN(usual)
		}
	}
	return rows
}

func TestSetsAgreeWithArraysOfBooleans(t *testing.T) {
	r := testenv.Rand(t)
	var a Arena
	for range 300 {
		a.Reset()
		universe := 1 + r.IntN([]int{100, 5000, 5000, 600_000}[r.IntN(4)])
		set, must, may := randomSet(r, &a, universe, 3)
		for _, from := range []int{0, r.IntN(universe)} { // The second walk finds the lists already read.
			var got []uint32
			for rows := range a.Batches(&set, uint32(from), universe) {
				got = append(got, rows...)
			}
			for row := range universe {
				has := len(got) > 0 && got[0] == uint32(row)
				if has && (row < from || !may[row]) || !has && row >= from && must[row] {
					t.Fatalf("from %d of %d, row %d: got %t", from, universe, row, has)
				}
				if has {
					got = got[1:]
				}
			}
			if len(got) > 0 {
				t.Fatalf("row %d came out of order", got[0])
			}
		}
	}
}
