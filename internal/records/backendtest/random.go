package backendtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
)

var seedFlag = flag.Uint64("backendtest.seed", 0, "replay the random tables of this seed")

// Small alphabets make words collide, overlap and lie a typo apart.
var (
	plainAlphabets = []string{"abAB", "aeinrst", "xyz019"}
	allAlphabets   = append(slices.Clone(plainAlphabets),
		"eéÉuüßsøo\u0301", "αάΣσςο", "еёЕийЙк", "مأاحد", "किताब्", "น้ำกา", "林小雨がか", "😀👩\u200d🇳🇴", "ａＢﬁ①")
	plainSeparators = []string{" ", " ", " ", "-", ".", "@", "'", "_", "%", "+", `\`, "*", `"`}
	allSeparators   = append(slices.Clone(plainSeparators), "’", "–", "\u00a0", "  ")
	orgs            = []string{"1", "10", "A", "a", "a-b", "b"}
)

// Random makes rows, callers and queries that often match one another.
type Random struct {
	*rand.Rand
	words      []string
	separators []string
}

// NewRandom draws a seed, and logs how to replay it. Without folds it keeps to ASCII.
func NewRandom(t *testing.T, folds bool) *Random {
	t.Helper()
	seed := *seedFlag
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("replay with -backendtest.seed=%d", seed)
	r := &Random{Rand: rand.New(rand.NewPCG(seed, 0)), separators: plainSeparators}
	alphabets := plainAlphabets
	if folds {
		alphabets, r.separators = allAlphabets, allSeparators
	}
	for range 4 + r.IntN(5) {
		alphabet := strings.Split(pick(r, alphabets), "")
		for range 1 + r.IntN(20) {
			var word strings.Builder
			for range 1 + r.IntN(9) {
				word.WriteString(pick(r, alphabet))
			}
			r.words = append(r.words, word.String())
		}
	}
	return r
}

func pick[T any](r *Random, from []T) T { return from[r.IntN(len(from))] }

func (r *Random) text(words int) string {
	var parts []string
	for range words {
		parts = append(parts, pick(r, r.separators), pick(r, r.words))
	}
	if len(parts) > 0 && r.IntN(10) > 0 {
		parts = parts[1:]
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// Rows returns n rows, some of which share an id.
func (r *Random) Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = Row{ID: strconv.Itoa(r.IntN(2 * n)), Name: r.text(1 + r.IntN(3)), Email: r.text(r.IntN(3)), Code: r.text(r.IntN(3)), Orgs: r.orgs()}
	}
	return rows
}

// orgs makes the first organizations large and the last small.
func (r *Random) orgs() []string {
	var ids []string
	for range r.IntN(4) {
		ids = append(ids, orgs[r.IntN(1+r.IntN(1+r.IntN(len(orgs))))])
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Scope returns the scope of staff, or of a member of some organizations.
func (r *Random) Scope() access.Scope {
	if ids := r.orgs(); len(ids) > 0 {
		return Member(ids...)
	}
	return pick(r, []access.Scope{Staff, Staff, Member(pick(r, orgs))})
}

// Query returns something that a person looking for one of the rows might type.
func (r *Random) Query(rows []Row) string {
	row := pick(r, rows)
	value := []rune(pick(r, []string{row.Name, row.Name, row.Email, row.Code}))
	words := strings.FieldsFunc(row.Name+" "+row.Email+" "+row.Code, func(c rune) bool { return !inWord(c) })
	words = append(words, pick(r, r.words))
	from := r.IntN(len(value) + 1)
	to := from + r.IntN(len(value)-from+1)
	switch r.IntN(9) {
	case 0:
		return string(value)
	case 1:
		return string(value[:to])
	case 2, 3:
		return string(value[from:to])
	case 4:
		return lettersAndDigits(string(value[:from])) + pick(r, r.separators) + string(value[from:to])
	case 5:
		return noApostrophes(string(value[:to]))
	case 6:
		return pick(r, words) + " " + string(value[from:to])
	case 7:
		return r.mistype(pick(r, words))
	default:
		return r.mistype(pick(r, words)) + " " + pick(r, words)
	}
}

func (r *Random) mistype(word string) string {
	letters := []rune(word)
	at, other := r.IntN(len(letters)), pick(r, []rune(pick(r, r.words)))
	switch r.IntN(4) {
	case 0:
		letters = slices.Insert(letters, at+r.IntN(2), other)
	case 1:
		letters = slices.Delete(letters, at, at+1)
	case 2:
		letters[at] = other
	default:
		slices.Reverse(letters[at:min(at+2, len(letters))])
	}
	return string(letters)
}

func (s Subject) runWorlds(t *testing.T) {
	for world := range max(s.Worlds, 1) {
		t.Run(strconv.Itoa(world), func(t *testing.T) {
			r := NewRandom(t, s.Folds)
			rows := r.Rows(1 + r.IntN(400))
			s.Compare(t, r, s.Open(t, rows), rows, 200)
		})
	}
}

// Compare puts random queries to a backend that should hold rows.
func (s Subject) Compare(t *testing.T, r *Random, backend records.Backend, rows []Row, queries int) {
	t.Helper()
	scan, err := NewScan(Read(rows))
	if err != nil {
		t.Fatal(err)
	}
	for range queries {
		scope, query := r.Scope(), r.Query(rows)
		got, err := Ask(backend, scope, query)
		if err == nil {
			err = s.Judge(got, scan.Search(scope, query))
		}
		if err != nil {
			t.Fatalf("%+q in %+v: %v", query, scope, err)
		}
	}
}

// Judge says how an answer differs from the right one.
func (s Subject) Judge(got records.Answer, matches Matches) error {
	if !s.Close {
		matches.Close = nil
	}
	if !s.Ordered {
		// Any rows of the right tiers will do, so let the backend's choice go first.
		matches.Hits = chosenFirst(matches.Hits, got.Hits)
		slices.SortStableFunc(matches.Hits, func(a, b records.Hit) int { return int(a.Tier) - int(b.Tier) })
		matches.Close = chosenFirst(matches.Close, got.Close)
	}
	if diff := cmp.Diff(matches.Answer(), got, cmpopts.EquateEmpty()); diff != "" {
		return fmt.Errorf("wrong answer (-scan +backend):\n%s", diff)
	}
	return nil
}

func chosenFirst[T comparable](all, chosen []T) []T {
	right := slices.DeleteFunc(slices.Clone(chosen), func(c T) bool { return !slices.Contains(all, c) })
	return append(right, all...)
}
