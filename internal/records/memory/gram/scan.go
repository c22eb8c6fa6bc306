package gram

import (
	"cmp"
	"slices"
)

// A scanner reads the text of many rows through a model. Where model.step probes a hash table and
// follows links, with branches that cannot be predicted, it has the outcome ready for the commonest symbols.
type scanner struct {
	model *model
	// columnOf numbers the commonest symbols from 1, and is zero for the others.
	columnOf []uint8
	// moves has a row of columns for each of the first states, which are those of the shortest grams.
	moves []move
}

// These bound scanner.moves to 4 MB.
const columns, mostStatesWithMoves = 32, 1 << 15

// A move is the state after a step, above the ending's length. The length is grown if the ending is one longer than before.
type move uint32

const (
	lengthBits = 32 - stateBits
	grown      = 1<<lengthBits - 1
	// unknown stands for a move that must be left to model.step.
	unknown move = grown - 1
)

func (m move) from(e ending) ending {
	length := uint32(m) % (1 << lengthBits)
	if length == grown {
		length = e.length + 1
	}
	return ending{uint32(m) >> lengthBits, length}
}

func newScanner(m *model, sample []Document) *scanner {
	if len(m.states) == 1 { // A few rows have no frequent gram, and every step leads to the root.
		return &scanner{model: m}
	}
	common := commonestSymbols(sample, columns-1)
	s := &scanner{model: m, columnOf: make([]uint8, 1<<16), moves: make([]move, min(len(m.states), mostStatesWithMoves)*columns)}
	for i, symbol := range common {
		s.columnOf[symbol] = uint8(i + 1)
	}
	for state := range uint32(len(s.moves) / columns) {
		s.moves[state*columns] = unknown
		for i, symbol := range common {
			s.moves[int(state)*columns+i+1] = s.moveOf(state, symbol)
		}
	}
	return s
}

// moveOf needs the moves of the state's link, which is shorter and so comes earlier.
func (s *scanner) moveOf(state uint32, symbol Symbol) move {
	if to := s.model.edges.get(state, symbol); to != root {
		return move(to<<lengthBits | grown)
	}
	if state == root {
		return 0
	}
	link := ending{s.model.states[state].link, s.model.states[state].linkLength}
	ofLink := s.moves[link.state*columns+uint32(s.columnOf[symbol])]
	if e := ofLink.from(link); ofLink != unknown && e.length < uint32(unknown) {
		return move(e.state<<lengthBits | e.length)
	}
	return unknown
}

func commonestSymbols(sample []Document, most int) []Symbol {
	counts := make([]uint32, 1<<16)
	var seen []Symbol
	for i := range sample {
		for _, symbol := range sample[i].symbols {
			if counts[symbol]++; counts[symbol] == 1 {
				seen = append(seen, symbol)
			}
		}
	}
	slices.SortFunc(seen, func(a, b Symbol) int { return cmp.Compare(counts[b], counts[a]) })
	return seen[:min(len(seen), most)]
}

// lanes is how many values scan reads in turn, so that their cache misses overlap.
const lanes = 16

// scan appends the ending after each symbol of a document, as model.step would give it.
func (s *scanner) scan(dst []ending, d *Document) []ending {
	type lane struct {
		ending
		at, end int
	}
	dst = slices.Grow(dst, len(d.symbols))[:len(d.symbols)]
	var buffer [lanes]lane
	var moves [lanes]move
	running, waiting := buffer[:0], d.values
	for len(running)+len(waiting) > 0 {
		for ; len(running) < lanes && len(waiting) > 0; waiting = waiting[1:] {
			if v := waiting[0]; v.from < v.to {
				running = append(running, lane{at: v.from, end: v.to})
			}
		}
		for i := range running {
			moves[i] = unknown
			if row := int(running[i].state) * columns; row < len(s.moves) {
				moves[i] = s.moves[row+int(s.columnOf[d.symbols[running[i].at]])]
			}
		}
		for i := len(running) - 1; i >= 0; i-- {
			l := &running[i]
			if moves[i] == unknown {
				l.ending = s.model.step(l.ending, d.symbols[l.at])
			} else {
				l.ending = moves[i].from(l.ending)
			}
			if dst[l.at], l.at = l.ending, l.at+1; l.at == l.end {
				*l, running = running[len(running)-1], running[:len(running)-1]
			}
		}
	}
	return dst
}
