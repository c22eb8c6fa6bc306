package records_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

// readerFunc is a backend that is only read.
type readerFunc func() ([]records.Record, error)

func (readerFunc) Search(context.Context, *records.Search) error { return nil }

func (f readerFunc) Read(context.Context, *records.Read) ([]records.Record, error) { return f() }

// careless returns a backend that gives these rows, whatever the id and the scope.
func careless(rows ...backendtest.Row) readerFunc {
	return func() (all []records.Record, _ error) {
		for _, row := range rows {
			all = append(all, row.Record())
		}
		return all, nil
	}
}

func read(backend records.Backend, decision access.Decision) (*records.Reading, error) {
	service := records.NewService([]records.Category{{Name: "c", Backend: backend, Timeout: time.Minute, Text: []string{"body", "notes"}}})
	return service.Read(context.Background(), &access.Grant{Categories: map[string]*access.Decision{"c": &decision}}, "c", "1")
}

func TestARecordIsMadeOfItsVisibleRows(t *testing.T) {
	a := []string{"a"}
	rows := []backendtest.Row{
		{ID: "1", Name: "Second", Orgs: a, Rank: 2, Body: "two"},
		{ID: "1", Name: "Hidden", Orgs: []string{"b"}, Rank: 9, Body: "secret", Notes: "secret"},
		{ID: "2", Name: "Another", Orgs: a, Rank: 9, Body: "another"},
		{ID: "1", Name: "Latest", Orgs: a, Rank: 3, Body: "three"},
		{ID: "1", Name: "Latest", Orgs: a, Rank: 3, Body: "three"},
		{ID: "1", Name: "First", Orgs: a, Rank: 1, Body: "one"},
		{ID: "1", Name: "Unranked", Orgs: a, Body: "zero"},
	}
	for range 2 {
		slices.Reverse(rows)
		reading, err := read(careless(rows...), access.Decision{Allowed: true, Scope: backendtest.Member("a")})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := fmt.Sprintf("%s %q", reading.Title, reading.Parts), `Latest [[{"body" "zero\n\none\n\ntwo\n\nthree"} {"notes" ""}]]`; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAnOutageIsNeverTakenForAMissingRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		good := careless(backendtest.Row{ID: "1", Orgs: []string{"a"}})
		var broken readerFunc = func() ([]records.Record, error) { return nil, errors.New("cut off") }
		for _, c := range []struct {
			backend  readerFunc
			decision access.Decision
			want     string
		}{
			{good, access.Decision{Scope: backendtest.Staff}, "no such record"},
			{good, access.Decision{Allowed: true}, "no such record"},
			{good, access.Decision{Allowed: true, Scope: backendtest.Member("b")}, "no such record"},
			{broken, access.Decision{}, "no such record"},
			{good, access.Decision{Failed: true}, "lookup failed"},
			{broken, open, "cut off"},
			{func() ([]records.Record, error) { panic("bug") }, open, "panicked"},
			{func() ([]records.Record, error) { <-release; return good() }, open, "no answer within 1m"},
		} {
			if _, err := read(c.backend, c.decision); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	})
}

func TestPartsJoinToTheWhole(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"x", "林", "a word ", "a line\n", "a paragraph\n\n"}).Draw(t, "piece")
		return strings.Repeat(piece, rapid.IntRange(0, 3*records.PartBytes).Draw(t, "bytes")/len(piece))
	})
	rapid.Check(t, func(t *rapid.T) {
		row := backendtest.Row{ID: "1", Body: text.Draw(t, "body"), Notes: text.Draw(t, "notes")}
		reading, err := read(careless(row), open)
		if err != nil {
			t.Fatal(err)
		}
		var body, notes string
		for i, part := range reading.Parts {
			size := len(part[0].Value) + len(part[1].Value)
			if size > records.PartBytes || size < records.PartBytes/2 && i < len(reading.Parts)-1 {
				t.Errorf("part %d has %d bytes", i+1, size)
			}
			if !utf8.ValidString(part[0].Value) || !utf8.ValidString(part[1].Value) {
				t.Errorf("part %d is cut inside a character", i+1)
			}
			body, notes = body+part[0].Value, notes+part[1].Value
		}
		if body != row.Body || notes != row.Notes {
			t.Error("the parts do not join to the whole")
		}
	})
}
