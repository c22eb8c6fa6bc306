package gram_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records/memory/gram"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
	"github.com/dowser-search/dowser/internal/testenv"
)

type table struct {
	texts []string
	index gram.Index
}

func newTable(t *testing.T, rows int, prose bool, write func(row int) string) *table {
	t.Helper()
	tb := &table{texts: make([]string, rows)}
	for row := range tb.texts {
		tb.texts[row] = write(row)
	}
	var err error
	tb.index, err = gram.Build(t.Context(), nil, gram.Source{
		Rows: rows, Prose: prose,
		Size: func(row uint32) int { return len(tb.texts[row]) },
		Fill: func(row uint32, d *gram.Document) { d.AddText(gram.ValueStart, tb.texts[row], gram.Zone(row%8)) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return tb
}

func (tb *table) candidates(mark gram.Symbol, needle string, in gram.Zone) (all []uint32) {
	var arena posting.Arena
	set := new(gram.Lookup).Containing(&tb.index, &arena, mark, needle, in)
	for rows := range arena.Batches(&set, 0, len(tb.texts)) {
		all = append(all, rows...)
	}
	return all
}

func words(r *rand.Rand, vocabulary []string, n int) string {
	var text strings.Builder
	for range n {
		text.WriteString(vocabulary[r.IntN(len(vocabulary))])
	}
	return text.String()
}

func TestNoMatchIsDropped(t *testing.T) {
	r := testenv.Rand(t)
	for range 30 {
		vocabulary := make([]string, 1+r.IntN(40))
		for i := range vocabulary {
			vocabulary[i] = words(r, strings.Split("aab c\U00010061я", ""), 1+r.IntN(1+r.IntN(30)))
		}
		length := 1 + r.IntN(20)
		tb := newTable(t, 1+r.IntN(3000), r.IntN(2) == 0, func(int) string { return words(r, vocabulary, r.IntN(length+1)) })
		for range 100 {
			runes := []rune(words(r, vocabulary, 1+r.IntN(3)))
			from := r.IntN(len(runes)) * r.IntN(2)
			needle, in := string(runes[from:from+1+r.IntN(len(runes)-from)]), gram.Zone(r.IntN(8)*r.IntN(2))
			for mark, matches := range map[gram.Symbol]func(text string) bool{
				gram.Anywhere:   func(text string) bool { return strings.Contains(text, needle) },
				gram.WordStart:  func(text string) bool { return strings.Contains(text, " "+needle) },
				gram.ValueStart: func(text string) bool { return strings.HasPrefix(text, needle) },
			} {
				got := tb.candidates(mark, needle, in)
				for row, text := range tb.texts {
					if _, found := slices.BinarySearch(got, uint32(row)); !found && gram.Zone(row%8)&in == in && matches(text) {
						t.Fatalf("%+q after the mark %x in the zones %d misses %+q", needle, mark, in, text)
					}
				}
			}
		}
	}
}

// Each of these needles has only trigrams that nearly every row has, and yet is in no row, or in few.
func TestRepetitiveRowsLeaveFewCandidates(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	few := strings.SplitAfter("alpha bravo charlie delta echo foxtrot golf hotel ", " ")[:8]
	for _, c := range []struct {
		name   string
		rows   int
		prose  bool
		write  func(row int) string
		mark   gram.Symbol
		needle string
	}{
		{"a run that is too long", 20_000, false, func(row int) string { return fmt.Sprintf("inv-%014d", row+1) }, gram.Anywhere, strings.Repeat("0", 14)},
		{"a start that only a later word has", 20_000, false, func(row int) string { return fmt.Sprint("order update: order upheld ", row) }, gram.ValueStart, "order uph"},
		{"the inside of a word", 20_000, false, func(row int) string { return fmt.Sprint("an inner invoice ", row) }, gram.WordStart, "nner"},
		{"one word too many", 2000, true, func(int) string { return strings.Repeat(strings.Repeat("the ", 49)+"end ", 3) }, gram.Anywhere, strings.Repeat("the ", 50)},
		{"a phrase of common words", 2000, true, func(int) string { return words(r, few, 300) }, gram.Anywhere, words(r, few, 7)},
		{"a phrase that only the last rows have", 4000, true, func(row int) string {
			return "a late fee is a fee that is late " + strings.Repeat("late is late", row/3700)
		}, gram.Anywhere, "late is late"},
	} {
		if got := newTable(t, c.rows, c.prose, c.write).candidates(c.mark, c.needle, 0); len(got) > c.rows/10 {
			t.Errorf("%s: %d of %d rows are candidates", c.name, len(got), c.rows)
		}
	}
}
