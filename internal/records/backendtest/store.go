package backendtest

import (
	"errors"
	"slices"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
)

// RunStore checks an engine that feeds write to. Open returns an empty one,
// whose backend must show each write by the time that it returns.
func RunStore(t *testing.T, subject Subject, open func(*testing.T) (records.Store, records.Backend)) {
	t.Helper()
	for name, run := range map[string]func(*testing.T, Subject, engine){
		"random writes end equal to a scan":      randomWrites,
		"a failed read changes nothing":          failedRead,
		"a slow read never overwrites an update": slowRead,
	} {
		t.Run(name, func(t *testing.T) {
			store, backend := open(t)
			run(t, subject, engine{t, store, backend})
		})
	}
}

type engine struct {
	t *testing.T
	records.Store
	records.Backend
}

func (e engine) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e engine) expect(query, want string) {
	e.t.Helper()
	answer, err := Ask(e, Staff, query)
	if got := Summary(answer); err != nil || got != want {
		e.t.Errorf("%q gives %q (%v), want %q", query, got, err, want)
	}
}

func change(id string, rows ...Row) records.Change {
	c := records.Change{ID: id}
	for _, row := range rows {
		row.ID = id
		c.Rows = append(c.Rows, row.Record())
	}
	return c
}

func randomWrites(t *testing.T, subject Subject, e engine) {
	r := subject.Random(t)
	rows := r.Rows(300)
	e.must(e.Replace(t.Context(), Read(rows)))
	for range 3 + subject.Worlds {
		var changes []records.Change
		for _, fresh := range r.Rows(300)[:1+r.IntN(1+r.IntN(60))] {
			if slices.ContainsFunc(changes, func(c records.Change) bool { return c.ID == fresh.ID }) {
				continue
			}
			now := rewrite(r, rows, fresh)
			rows = append(slices.DeleteFunc(rows, func(row Row) bool { return row.ID == fresh.ID }), now...)
			changes = append(changes, change(fresh.ID, now...))
		}
		if r.IntN(4) == 0 {
			e.must(e.Replace(t.Context(), Read(rows)))
		} else {
			e.must(e.Update(t.Context(), changes))
		}
		subject.Compare(t, r, e.Backend, rows, 50)
	}
}

// rewrite returns the rows of fresh's id after a delete, a move, a touch, an added row or a replacement.
func rewrite(r *Random, rows []Row, fresh Row) []Row {
	now := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.ID != fresh.ID })
	switch r.IntN(5) {
	case 0:
		return nil
	case 1:
		for i := range now {
			now[i].Orgs, now[i].Watchers, now[i].Status = fresh.Orgs, fresh.Watchers, fresh.Status
		}
		return now
	case 2:
		for i := range now {
			now[i].Rank = fresh.Rank
		}
		return now
	case 3:
		return append(now, fresh)
	default:
		return []Row{fresh}
	}
}

func failedRead(t *testing.T, _ Subject, e engine) {
	e.must(e.Replace(t.Context(), Read([]Row{{ID: "1", Name: "Old One"}, {ID: "2", Name: "Old Two"}})))
	cutOff := errors.New("cut off")
	err := e.Replace(t.Context(), func(yield func(*records.Record, error) bool) {
		rec := Row{ID: "1", Name: "New One"}.Record()
		if yield(&rec, nil) {
			yield(nil, cutOff)
		}
	})
	if !errors.Is(err, cutOff) {
		t.Errorf("Replace returned %v, want the read's error", err)
	}
	e.expect("old", "1 2")
	e.expect("new", "")
}

func slowRead(t *testing.T, _ Subject, e engine) {
	e.must(e.Replace(t.Context(), Read([]Row{{ID: "1", Name: "Old"}, {ID: "2", Name: "Old"}, {ID: "3", Name: "Old"}})))
	stale := []Row{{ID: "1", Name: "Stale"}, {ID: "2", Name: "Old"}, {ID: "3", Name: "Stale"}, {ID: "4", Name: "Stale"}}
	e.must(e.Replace(t.Context(), func(yield func(*records.Record, error) bool) {
		Read(stale[:2])(yield)
		fresh := Row{Name: "Fresh"}
		e.must(e.Update(t.Context(), []records.Change{change("1", fresh), change("2"), change("3", fresh), change("5", fresh)}))
		e.expect("fresh", "1 3 5")
		Read(stale[2:])(yield)
	}))
	e.expect("fresh", "1 3 5")
	e.expect("stale", "4")
	e.expect("old", "")
}
