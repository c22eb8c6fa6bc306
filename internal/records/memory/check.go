package memory

import (
	"errors"
	"slices"
)

var errOutOfScope = errors.New("the index chose a record outside the caller's scope, which is a bug")

// checkShortlist fails unless the walks ran to their end, and every row that they chose is in scope.
func (s *searcher) checkShortlist() error {
	if s.walk.pacer.err != nil || s.Scope.All {
		return s.walk.pacer.err
	}
	for i := range s.views {
		layer := s.views[i].layer
		s.unproved = s.unproved[:0]
		for j := range s.best.entries {
			if e := &s.best.entries[j]; e.layer == layer {
				s.unproved = append(s.unproved, e.row)
			}
		}
		if !layer.allInScope(s.unproved, s.Scope.IDs) {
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
