package memory

import (
	"errors"
	"slices"
)

var errOutOfScope = errors.New("the index chose a record outside the caller's scope, which is a bug")

// verifyTopK returns an error if the search was cancelled, or if a row that it chose is
// outside the caller's scope. The second check repeats the intersection's work by simpler means,
// so that a bug there fails the search instead of leaking a row.
func (s *searcher) verifyTopK() error {
	if s.intersection.pacer.err != nil || s.Scope.All {
		return s.intersection.pacer.err
	}
	for i := range s.views {
		layer := s.views[i].layer
		s.unverified = s.unverified[:0]
		for j := range s.top.entries {
			if e := &s.top.entries[j]; e.layer == layer {
				s.unverified = append(s.unverified, e.row)
			}
		}
		if !layer.allInScope(s.unverified, s.Scope.IDs) {
			return errOutOfScope
		}
	}
	return nil
}

// allInScope reports whether each of the rows belongs to one of the scope ids. It overwrites rows.
func (s *segment) allInScope(rows []uint32, ids []string) bool {
	for i := 0; i < len(ids) && len(rows) > 0; i++ {
		for block, members := range s.postings.scopeContainers(s.scopes[ids[i]].span) {
			rows = slices.DeleteFunc(rows, func(row uint32) bool { return row/blockRows == block && members.has(uint16(row)) })
			if len(rows) == 0 {
				break
			}
		}
	}
	return len(rows) == 0
}
