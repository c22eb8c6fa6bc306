// Package world makes a seeded company's records, and what people type to find them.
package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// Row is an organization, a user or a voucher.
type Row struct {
	ID, Title, Subtitle string
	// Orgs is set for users.
	Orgs []string
}

// OrgsColumn is the column that holds a user's organizations.
const OrgsColumn = "org_ids"

// Table is one category of the world.
type Table struct {
	Name string
	// Coded is set where the title is a code. Otherwise title and subtitle are both searched.
	Coded bool
	// Scoped is set where members may search, within their organizations.
	Scoped bool
	Rows   []Row
}

// World holds organizations, users and vouchers, in the proportions 1 : 50 : 5.
type World struct {
	Organizations, Users, Vouchers Table

	random *rand.Rand
	names  *names
}

// New makes a world of this many users. Organizations' sizes follow Zipf's
// law, and one user in ten belongs to two.
func New(seed uint64, users int) *World {
	r := rand.New(rand.NewPCG(seed, 0))
	w := &World{
		Organizations: Table{Name: "organizations"},
		Users:         Table{Name: "users", Scoped: true},
		Vouchers:      Table{Name: "vouchers", Coded: true},
		random:        r, names: newNames(r),
	}
	for range max(users/50, 2) {
		name, domain := w.names.company()
		w.Organizations.Rows = append(w.Organizations.Rows, Row{ID: w.uuid(), Title: name, Subtitle: domain})
	}
	w.Users.Rows = make([]Row, users)
	for i := range w.Users.Rows {
		w.Users.Rows[i] = w.NewUser()
	}
	for range max(users/10, 1) {
		code, campaign := w.names.voucher()
		w.Vouchers.Rows = append(w.Vouchers.Rows, Row{ID: w.uuid(), Title: code, Subtitle: campaign})
	}
	return w
}

// NewUser makes one more user, who is not added to the world.
func (w *World) NewUser() Row {
	org := zipf(w.random, w.Organizations.Rows, 1)
	name, email := w.names.person(org.Subtitle)
	user := Row{ID: w.uuid(), Title: name, Subtitle: email, Orgs: []string{org.ID}}
	if second := zipf(w.random, w.Organizations.Rows, 1); w.random.IntN(10) == 0 && second.ID != org.ID {
		user.Orgs = append(user.Orgs, second.ID)
		slices.Sort(user.Orgs)
	}
	return user
}

// Tables returns the categories in their configured order.
func (w *World) Tables() []*Table { return []*Table{&w.Organizations, &w.Users, &w.Vouchers} }

// Size counts all records.
func (w *World) Size() int {
	return len(w.Organizations.Rows) + len(w.Users.Rows) + len(w.Vouchers.Rows)
}

// Records reads the table as Dowser does under the world's config.
func (t *Table) Records() records.Rows {
	return func(yield func(*records.Record, error) bool) {
		for _, row := range t.Rows {
			rec := records.Record{Card: records.Card{ID: row.ID, Title: row.Title, Subtitle: row.Subtitle}}
			for _, org := range row.Orgs {
				rec.Facets = append(rec.Facets, records.Cell{Column: OrgsColumn, Value: org})
			}
			if t.Coded {
				rec.Codes = []string{row.Title}
			} else {
				rec.Search = []string{row.Title, row.Subtitle}
			}
			if !yield(&rec, nil) {
				return
			}
		}
	}
}

func (w *World) uuid() string {
	hex := fmt.Sprintf("%016x%016x", w.random.Uint64(), w.random.Uint64())
	return strings.Join([]string{hex[:8], hex[8:12], "4" + hex[13:16], "a" + hex[17:20], hex[20:]}, "-")
}

// zipf picks the item of rank i, from zero, with a weight near 1/(i+flatness).
func zipf[T any](r *rand.Rand, items []T, flatness float64) T {
	rank := flatness * (math.Pow(1+float64(len(items))/flatness, r.Float64()) - 1)
	return items[min(int(rank), len(items)-1)]
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }
