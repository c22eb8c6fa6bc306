package memory

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

func indexOf(t *testing.T, rows ...backendtest.Row) *Index {
	t.Helper()
	index := New(nil, "orgs")
	if err := index.Replace(t.Context(), backendtest.Read(rows)); err != nil {
		t.Fatal(err)
	}
	return index
}

// These are mistakes that no input can cause, so the test makes them itself.
func TestAWrongViewShowsNothing(t *testing.T) {
	index := indexOf(t, backendtest.Row{ID: "1", Name: "Sam Reed", Orgs: []string{"a"}}, backendtest.Row{ID: "2", Name: "Sam Wu", Orgs: []string{"b"}})
	scope := backendtest.Member("a")
	for _, c := range []struct {
		query string
		all   bool
		want  error
	}{
		{"sam", false, nil},
		{"sam", true, errOutOfScope},
		{"wu sam", true, errOutOfScope},
	} {
		s := &searcher{Search: &records.Search{Query: records.NewQuery(c.query), Scope: &scope}}
		s.pacer = newPacer(t.Context())
		s.openViews(*index.current.Load())
		if c.all {
			v := &s.views[0]
			v.inScope, v.visible, v.hasTenant = posting.Everything(2), posting.Everything(2), false
		}
		err := s.findHits()
		if err == nil {
			err = s.findClose()
		}
		if !errors.Is(err, c.want) || s.Lists("2") || len(s.Close) > 0 {
			t.Errorf("%+v: got %v, %v and %v", c, s.Hits, s.Close, err)
		}
	}
}

func TestAListOfReadersIsNoTenant(t *testing.T) {
	for readers, want := range map[int]int{1: 100, 2: 200, 50: 0} {
		rows := make([]backendtest.Row, 100)
		for i := range rows {
			rows[i] = backendtest.Row{ID: strconv.Itoa(i), Name: "Plan"}
			for reader := range readers {
				rows[i].Orgs = append(rows[i].Orgs, strconv.Itoa(i+reader))
			}
		}
		if got := len((*indexOf(t, rows...).current.Load())[0].tenants.members.values); got != want {
			t.Errorf("with %d readers for each row, %d signatures are stored, want %d", readers, got, want)
		}
	}
}

// leaving is a caller who leaves once the search has asked after them a few times.
type leaving struct {
	context.Context
	asked int
}

func (l *leaving) Err() error {
	l.asked++
	if l.asked < 3 {
		return nil
	}
	return context.Canceled
}

func TestASearchStopsWhenItsCallerLeaves(t *testing.T) {
	rows := make([]backendtest.Row, 500)
	for i := range rows {
		rows[i] = backendtest.Row{ID: strconv.Itoa(i), Name: strings.Repeat("the ", 4000)}
	}
	index := indexOf(t, rows...)
	scope, ctx := backendtest.Staff, &leaving{Context: t.Context()}
	search := &records.Search{Query: records.NewQuery("he"), Scope: &scope}
	if err := index.Search(ctx, search); !errors.Is(err, context.Canceled) || ctx.asked != 3 || search.More {
		t.Errorf("got %d hits and %v, after asking %d times", len(search.Hits), err, ctx.asked)
	}
}
