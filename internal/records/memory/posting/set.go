package posting

// Set is some rows of a segment: a stored list, or an intersection or union of sets. The zero value is empty.
type Set struct {
	// form is zero for a stored list, whose own form is not read until its rows are.
	form     form
	place    place
	size     int
	data     []byte
	operands []Set
	// checkCost is set for a list that only narrows down candidates. See Hint.
	checkCost int
}

// Stored returns a list that Append wrote, and that has this many rows.
func Stored(data []byte, rows int) Set { return Set{size: rows, data: data} }

// Hint is Stored for a list whose only use is to spare the work of checking candidates. An
// intersection leaves it out where it would have to read over checkCost bytes for each of them.
func Hint(data []byte, rows, checkCost int) Set {
	return Set{size: rows, data: data, checkCost: checkCost}
}

// Everything returns all the rows of a segment that has this many.
func Everything(universe int) Set { return Set{form: everything, size: universe} }

// Size returns an upper bound on the number of rows.
func (s *Set) Size() int { return s.size }

func (s *Set) rewind() {
	s.place = place{}
	for i := range s.operands {
		s.operands[i].rewind()
	}
}

// Arena is the memory of one search's sets. The zero value is ready to use.
type Arena struct {
	sets []Set
	// lists holds those that were made for this search.
	lists []byte
	// rows is a stack of buffers, one for each set that is being read.
	rows []uint32
	// universe is the number of rows in the segment that is being walked.
	universe int
}

// Reset makes the arena's sets invalid, and drops their pointers into the index.
func (a *Arena) Reset() {
	clear(a.sets)
	a.sets, a.lists = a.sets[:0], a.lists[:0]
}

// All returns the intersection of sets, of which there must be at least one.
func (a *Arena) All(sets ...Set) Set {
	start := len(a.sets)
	for i := range sets {
		switch s := &sets[i]; {
		case s.size == 0:
			return Set{}
		case s.form == intersection:
			a.sets = append(a.sets, s.operands...)
		case s.form != everything:
			a.sets = append(a.sets, *s)
		}
	}
	switch operands := a.sets[start:]; len(operands) {
	case 0:
		return sets[0]
	case 1:
		return operands[0]
	default:
		// The smallest operand gives the candidates, and the others filter them.
		sortBySize(operands)
		return combined(intersection, operands[0].size, operands)
	}
}

// sortBySize is an insertion sort, since there are few sets and most of them are in order already.
func sortBySize(sets []Set) {
	for i := 1; i < len(sets); i++ {
		for at := i; at > 0 && sets[at].size < sets[at-1].size; at-- {
			sets[at], sets[at-1] = sets[at-1], sets[at]
		}
	}
}

// Any returns the union of sets.
func (a *Arena) Any(sets ...Set) Set {
	start, size := len(a.sets), 0
	for i := range sets {
		switch s := &sets[i]; {
		case s.form == everything:
			return *s
		case s.size > 0:
			a.sets, size = append(a.sets, *s), size+s.size
		}
	}
	if operands := a.sets[start:]; len(operands) == 1 {
		return operands[0]
	}
	return combined(union, size, a.sets[start:])
}

// combined returns a set that is a hint if all its operands are.
func combined(f form, size int, operands []Set) Set {
	s := Set{form: f, size: size, operands: operands}
	for i := range operands {
		if i == 0 || operands[i].checkCost < s.checkCost {
			s.checkCost = operands[i].checkCost
		}
	}
	return s
}

// Listed returns the set of some rows, which are ascending.
func (a *Arena) Listed(rows []uint32) Set {
	if len(rows) == 0 {
		return Set{}
	}
	start := len(a.lists)
	a.lists = appendPacked(a.lists, rows)
	return Stored(a.lists[start:], len(rows))
}

// widestUnion is the most lists that AnyList keeps apart. The number is a judgement.
const widestUnion = 16

// AnyList is Any for stored lists that will be read more than once. It merges many into one
// bitset, so that they need not each be read again for each batch.
func (a *Arena) AnyList(lists []Set, universe int) Set {
	if len(lists) <= widestUnion {
		return a.Any(lists...)
	}
	start, size := len(a.lists), 0
	var set []byte
	a.lists, set = appendEmptyBitset(a.lists, universe)
	for _, s := range lists {
		a.rows, _ = s.appendRows(a.rows[:0], whole(0, uint32(universe)))
		setBits(set, a.rows)
		size += s.size
	}
	return Stored(a.lists[start:], size)
}
