package memory

import (
	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records/memory/posting"
)

// These limits are judgements. Past either, the index of grams does better.
const mostFacetsToNarrow, mostNarrowed = 16, 256

func (v *view) canNarrow() bool { return v.hasTenant && len(v.granted) <= mostFacetsToNarrow }

// narrowToText narrows a view to the rows that may have the query in a part.
func (s *searcher) narrowToText(v *view, p part) {
	var sig signature
	if v.canNarrow() && p == values {
		sig.add(s.Query.Text, v.tenants.width)
	}
	s.narrow(v, &sig)
}

// noTypo stands for the position of the mistyped word where there is none.
const noTypo = -1

// narrowToWords narrows a view to the rows that may have all the query's words, but for a mistyped one.
func (s *searcher) narrowToWords(v *view, mistyped int) {
	var sig signature
	// A word may lie in the long text instead, unless there is a typo.
	if v.canNarrow() && (mistyped != noTypo || !v.hasLongText()) {
		for i := range s.Query.Words {
			if i != mistyped {
				sig.addWord(&s.Query.Words[i], v.tenants.width)
			}
		}
	}
	s.narrow(v, &sig)
}

// narrow makes v.visible the rows in scope, without those of its tenants that lack a signature.
func (s *searcher) narrow(v *view, sig *signature) {
	switch *sig {
	case v.narrowedBy:
	case signature{}:
		v.visible = v.inScope
	default:
		v.visible = s.rowsIn(v, s.Scope, func(leaf *access.Scope) posting.Set { return s.narrowedLeaf(v, leaf, sig) })
	}
	v.narrowedBy = *sig
}

func (s *searcher) narrowedLeaf(v *view, leaf *access.Scope, sig *signature) posting.Set {
	start := len(s.sets)
	defer s.popSets(start)
	for _, g := range v.granted {
		if g.leaf == leaf {
			s.sets = append(s.sets, s.narrowedFacet(v, g.number, sig))
		}
	}
	return s.arena.Any(s.sets[start:]...)
}

// narrowedFacet returns those of a facet's rows that have a signature, if they are few, and otherwise all of them.
func (s *searcher) narrowedFacet(v *view, number uint32, sig *signature) posting.Set {
	all := v.facets.rows(number)
	if !v.tenants.has(number) || !s.pacer.spend(all.Size()/rowsPerScanWork) {
		return all
	}
	var few bool
	if s.rows, few = v.tenants.appendMatches(s.rows[:0], number, sig, mostNarrowed); few {
		return s.arena.Listed(s.rows)
	}
	return all
}
