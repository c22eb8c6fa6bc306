package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/fold"
)

// AppendOrder appends the key that orders records of one grade: the shorter
// title, then the title, then the id. The other fields tell apart rows that share an id.
func (c *Card) AppendOrder(dst []byte) []byte {
	start := len(dst)
	dst = fold.Append(append(dst, 0, 0), c.Title)
	length := min(utf8.RuneCount(dst[start+2:]), math.MaxUint16)
	binary.BigEndian.PutUint16(dst[start:], uint16(length))
	for _, part := range [...]string{c.Title, c.ID, c.Subtitle, c.Metadata, c.Link} {
		dst = append(append(dst, 0), part...)
	}
	return dst
}

// Ranking makes an answer of the rows that a live source sent.
type Ranking struct {
	search *Search
	rows   []ranked
}

type ranked struct {
	Hit
	grade Grade
	order []byte
}

// NewRanking starts the answer to s.
func NewRanking(s *Search) *Ranking { return &Ranking{search: s} }

// Add takes a row, unless it is out of scope. One that does not match is kept as Unseen.
func (r *Ranking) Add(rec *Record) {
	if !r.inScope(rec) {
		return
	}
	q := r.search.Query
	grade := q.Grade(rec.Text())
	asTyped := slices.ContainsFunc(rec.Search, q.AsTyped) || slices.ContainsFunc(rec.Codes, q.AsTyped)
	r.rows = append(r.rows, ranked{Hit{rec.Card, grade.Tier(), asTyped}, grade, rec.AppendOrder(nil)})
}

func (r *Ranking) inScope(rec *Record) bool {
	scope := r.search.Scope
	return scope.All || slices.ContainsFunc(rec.Scope, func(id string) bool {
		_, found := slices.BinarySearch(scope.IDs, id)
		return found
	})
}

// Finish sets the search's Hits and More, from the best row of each id.
func (r *Ranking) Finish() {
	slices.SortFunc(r.rows, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.grade, b.grade), bytes.Compare(a.order, b.order))
	})
	answer := &r.search.Answer
	for _, row := range r.rows {
		if answer.Lists(row.ID) {
			continue
		}
		if len(answer.Hits) == Cap {
			answer.More = true
			return
		}
		answer.Hits = append(answer.Hits, row.Hit)
	}
}
