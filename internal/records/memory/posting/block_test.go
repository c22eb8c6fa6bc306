package posting

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// Where the processor has vector instructions, this compares them with the plain code that other processors run.
func TestBlocksOfEveryWidth(t *testing.T) {
	r := testenv.Rand(t)
	for range 5000 {
		width, first := r.IntN(bits.Len(MaxRows)), r.Uint32N(MaxRows)
		var gaps, want block
		for i, next := 0, first; i < blockRows; i++ {
			gaps[i] = r.Uint32N(1 << width)
			want[i], next = next+gaps[i], next+gaps[i]+1
		}
		packed := packedBlock(append(pack(nil, gaps[:], width), slices.Repeat([]byte{0xff}, len(packedBlock{}))...))
		for _, unpack := range []func(*block, *packedBlock, int, uint32){unpack, unpackPlainly} {
			var got block
			if unpack(&got, &packed, width, first); got != want {
				t.Fatalf("width %d: got %v, want %v", width, got, want)
			}
		}

		var asked []uint32
		for range r.IntN(50) {
			asked = append(asked, want[r.IntN(blockRows)]+r.Uint32N(3)-min(first, 1))
		}
		slices.Sort(asked)
		asked = slices.Compact(asked)
		last := want[r.IntN(blockRows)]
		wantTested := countBelow(asked, last+1)
		wantKept := slices.DeleteFunc(slices.Clone(asked[:wantTested]), func(row uint32) bool { return !slices.Contains(want[:], row) })
		for _, retain := range []func(*block, uint32, []uint32, int, int) (int, int){retain, retainPlainly} {
			rows := slices.Clone(asked)
			if kept, tested := retain(&want, last, rows, 0, 0); tested != wantTested || !slices.Equal(rows[:kept], wantKept) {
				t.Fatalf("of %v up to %d, %v: kept %v and tested %d", want, last, asked, rows[:kept], tested)
			}
		}
	}
}
