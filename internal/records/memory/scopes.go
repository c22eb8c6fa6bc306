package memory

import (
	"iter"
	"slices"
)

// A scope's container becomes a bitset at this many rows, long before a bitset is the smaller
// form, because every candidate of a scoped search is tested against it. The number is a
// judgement.
const denseScope = 512

// A scopeList is the posting list of one scope id. Most ids have rows in only a few blocks, so a
// list holds only the containers that have rows, each after a header of two numbers: its block and
// its length.
type scopeList struct {
	span
	rows uint32
}

const scopeHeader = 2

// encodeScopes returns the list of each scope id, and the data that their spans refer to.
func encodeScopes(numbers map[string]uint32, members multimap) (map[string]scopeList, []uint16) {
	lists := make(map[string]scopeList, len(numbers))
	var data []uint16
	for id, number := range numbers {
		rows := slices.Compact(members.get(number))
		list := scopeList{span{from: uint32(len(data))}, uint32(len(rows))}
		for len(rows) > 0 {
			inBlock, _ := slices.BinarySearch(rows, (rows[0]/blockRows+1)*blockRows)
			data, rows = appendScopeContainer(data, rows[:inBlock]), rows[inBlock:]
		}
		list.to = uint32(len(data))
		lists[id] = list
	}
	return lists, data
}

func appendScopeContainer(data []uint16, rows []uint32) []uint16 {
	block := uint16(rows[0] / blockRows)
	if len(rows) < denseScope {
		data = append(data, block, uint16(len(rows)))
		for _, row := range rows {
			data = append(data, uint16(row))
		}
		return data
	}
	data = append(append(data, block, denseSize), make(container, denseSize)...)
	set := container(data[len(data)-denseSize:]).bitset()
	for _, row := range rows {
		set.add(uint16(row))
	}
	return data
}

// firstScopeContainer returns the block and the span of the first container in the rest of a
// scope's list.
func (p *postings) firstScopeContainer(rest span) (block uint32, first span) {
	from := rest.from + scopeHeader
	return uint32(p.data[rest.from]), span{from, from + uint32(p.data[rest.from+1])}
}

// scopeContainers yields each container of a scope's list, with its block.
func (p *postings) scopeContainers(list span) iter.Seq2[uint32, container] {
	return func(yield func(uint32, container) bool) {
		for list.from < list.to {
			block, first := p.firstScopeContainer(list)
			if !yield(block, p.container(first)) {
				return
			}
			list.from = first.to
		}
	}
}

// appendUnion appends a bitset for each block, which holds the rows that are in any of the scope
// lists.
func (p *postings) appendUnion(dst []bitset, lists []span) []bitset {
	first := len(dst)
	dst = append(dst, make([]bitset, p.blocks)...)
	for _, list := range lists {
		for block, c := range p.scopeContainers(list) {
			dst[first+int(block)].addContainer(c, window{0, blockRows - 1})
		}
	}
	return dst
}

func (p *postings) scopeRows(list scopeList) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for block, rows := range p.scopeContainers(list.span) {
			if rows.dense() {
				rows = rows.bitset().appendRows(nil, 0, len(bitset{}))
			}
			for _, row := range rows {
				if !yield(block*blockRows + uint32(row)) {
					return
				}
			}
		}
	}
}

// rowScopes yields each row with its scope ids. A stored row does not hold them, so they are
// recovered by inverting the posting lists. The slice is reused from row to row.
func (s *segment) rowScopes() iter.Seq2[uint32, []string] {
	ids := make([]string, 0, len(s.scopes))
	for id := range s.scopes {
		ids = append(ids, id)
	}
	numbers := newMultimap(s.len(), func(yield func(row, number uint32) bool) {
		for number, id := range ids {
			for row := range s.postings.scopeRows(s.scopes[id]) {
				yield(row, uint32(number))
			}
		}
	})
	return func(yield func(uint32, []string) bool) {
		var scope []string
		for row := range uint32(s.len()) {
			scope = scope[:0]
			for _, number := range numbers.get(row) {
				scope = append(scope, ids[number])
			}
			if !yield(row, scope) {
				return
			}
		}
	}
}
