package memory

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// A view is a layer as one search sees it.
type view struct {
	*layer
	// inScope is exactly the rows that are in the search's scope, with or without a tombstone.
	inScope posting.Set
	// hasTenant is set if the scope has a facet that the index of tenants covers.
	hasTenant bool
	// visible is inScope without some rows that lack the signature narrowedBy.
	visible    posting.Set
	narrowedBy signature
	granted    []granted // in order of number
	// matches is the candidates of the search for hits, and unseen is the first row that it has not covered.
	matches posting.Set
	unseen  uint32
	// words has the candidates of the query's first words. See withWord.
	words []posting.Set
	// sawNearMiss is set once the search for hits has rejected a candidate that is a close match, or may have.
	sawNearMiss bool
}

// A granted facet is one that a leaf of the scope asks for, by its number in a segment.
type granted struct {
	leaf   *access.Scope
	number uint32
}

func (g granted) compare(number uint32) int { return cmp.Compare(g.number, number) }

// openViews makes a view of each layer in which the caller may see some rows. The newest comes
// first, since that is where the highest ranks usually are.
func (s *searcher) openViews(layers snapshot) {
	s.views = s.views[:0]
	for i := len(layers) - 1; i >= 0; i-- {
		s.views = slices.Grow(s.views, 1)[:len(s.views)+1]
		v := &s.views[len(s.views)-1]
		v.layer = &layers[i]
		v.inScope = s.rowsIn(v, s.Scope, func(leaf *access.Scope) posting.Set { return s.grant(v, leaf) })
		v.visible = v.inScope
		slices.SortFunc(v.granted, func(a, b granted) int { return a.compare(b.number) })
		if v.visible.Size() == 0 {
			v.reset()
			s.views = s.views[:len(s.views)-1]
		}
	}
}

// reset drops the view's pointers, and keeps its buffers.
func (v *view) reset() {
	clear(v.words)
	clear(v.granted)
	*v = view{words: v.words[:0], granted: v.granted[:0]}
}

// rowsIn turns a scope into a set of a layer's rows that has the same shape. It asks rowsOfLeaf for the parts that name ids.
func (s *searcher) rowsIn(v *view, scope *access.Scope, rowsOfLeaf func(*access.Scope) posting.Set) posting.Set {
	start := len(s.sets)
	defer s.popSets(start)
	switch {
	case scope.All:
		return posting.Everything(v.len())
	case len(scope.AllOf) > 0:
		for i := range scope.AllOf {
			rows := s.rowsIn(v, &scope.AllOf[i], rowsOfLeaf)
			if rows.Size() == 0 {
				return rows
			}
			s.sets = append(s.sets, rows)
		}
		return s.arena.All(s.sets[start:]...)
	case len(scope.AnyOf) > 0:
		for i := range scope.AnyOf {
			rows := s.rowsIn(v, &scope.AnyOf[i], rowsOfLeaf)
			s.sets = append(s.sets, rows)
		}
		return s.arena.Any(s.sets[start:]...)
	}
	return rowsOfLeaf(scope)
}

// grant looks up the facets that a leaf of the scope names, and returns their rows.
func (s *searcher) grant(v *view, leaf *access.Scope) posting.Set {
	start := len(s.sets)
	defer s.popSets(start)
	for _, id := range leaf.IDs {
		if !s.pacer.spend(lookupWork) {
			return posting.Set{}
		}
		s.key = appendFacetKey(s.key[:0], leaf.Field, id)
		if number := *v.facets.slot(s.key, v.seed); number != 0 {
			v.hasTenant = v.hasTenant || v.tenants.has(number)
			s.sets, v.granted = append(s.sets, v.facets.rows(number)), append(v.granted, granted{leaf, number})
		}
	}
	return s.arena.AnyList(s.sets[start:], v.len())
}

func (s *searcher) popSets(start int) {
	clear(s.sets[start:])
	s.sets = s.sets[:start]
}

// candidates yields, in order and starting at from, the live rows of a set that the caller may see.
// Every row that a search looks at comes from here.
func (s *searcher) candidates(v *view, set posting.Set, from uint32) iter.Seq2[uint32, storedRow] {
	return func(yield func(uint32, storedRow) bool) {
		s.walked = s.arena.All(v.visible, set)
		for rows, work := range s.arena.Batches(&s.walked, from, v.len()) {
			if !s.pacer.spend(work * candidateWork) {
				return
			}
			for row, stored := range v.rowsAt(rows) {
				if v.tombstones.has(row) {
					continue
				}
				if !s.pacer.spend(lookupWork+len(stored.text())) || !yield(row, stored) {
					return
				}
			}
		}
	}
}

var errOutOfScope = errors.New("the index chose a record outside the caller's scope, which is a bug")

// verify checks a chosen row's own facets against the scope. That repeats the sets' work by simpler
// means, so that a bug in them fails the search instead of leaking a row.
func (s *searcher) verify(l *layer, r rest) error {
	var wanted []granted
	for i := range s.views {
		if s.views[i].layer == l {
			wanted = s.views[i].granted
		}
	}
	holds := s.Scope.Holds(func(leaf *access.Scope) bool {
		for number := range r.facetNumbers {
			at, _ := slices.BinarySearchFunc(wanted, number, granted.compare)
			for ; at < len(wanted) && wanted[at].number == number; at++ {
				if wanted[at].leaf == leaf {
					return true
				}
			}
		}
		return false
	})
	if !holds {
		return errOutOfScope
	}
	return nil
}
