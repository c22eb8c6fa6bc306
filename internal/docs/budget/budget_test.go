package budget_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
)

func TestAPanicCostsOnlyItsPage(t *testing.T) {
	results, errs := budget.Each(budget.NewSource(), 3, 2, func(i int, _ *budget.Page) (int, error) {
		return 10 / (i - 1), nil
	})
	if results[0] != -10 || results[2] != 10 || !strings.Contains(fmt.Sprint(errs[1]), "divide by zero") {
		t.Errorf("results %v, errors %v", results, errs)
	}
}

func TestRefusalsEqualThoseOfReadingInOrder(t *testing.T) {
	for seed := range uint64(5) {
		read := func(i int, page *budget.Page) {
			random := rand.New(rand.NewPCG(seed, uint64(i)))
			time.Sleep(rand.N(200 * time.Microsecond))
			page.Earn(random.IntN(1 << 14))
			page.Include(fmt.Sprint(random.IntN(5)), 1<<random.IntN(18))
			page.Use(1 << random.IntN(26))
			page.Keep(1 << random.IntN(25))
			page.Index(&docs.Page{Title: fmt.Sprint(random.Int())})
		}
		got, _ := budget.Each(budget.NewSource(), 200, 8, func(i int, page *budget.Page) (bool, error) {
			read(i, page)
			return true, nil
		})

		var want []bool
		inOrder := budget.NewSource()
		for i := range got {
			err := inOrder.One(func(page *budget.Page) error {
				read(i, page)
				return nil
			})
			want = append(want, err == nil)
		}
		if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(fmt.Sprint(got), "false true") {
			t.Errorf("seed %d: served %v\n%s", seed, got, diff)
		}
	}
}

func TestASourcesTextIsLimited(t *testing.T) {
	page := &docs.Page{Sections: []docs.Section{{Text: strings.Repeat("a", 64<<20)}}}
	_, errs := budget.Each(budget.NewSource(), 17, 2, func(_ int, cost *budget.Page) (bool, error) {
		cost.Earn(64 << 20)
		cost.Index(page)
		return true, nil
	})
	if errs[15] != nil || !strings.Contains(fmt.Sprint(errs[16]), "1 GiB of text") {
		t.Errorf("errors %v", errs)
	}
}
