package fold

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Reversible is folded text together with what it takes to get the original back. Folding
// leaves most of a long text alone, so this is little larger than the original.
type Reversible struct {
	// Folded is Text of the original, except that it may end in a space.
	Folded string
	// Edits lists each place where the two differ, as a header (see appendHeader) and the original's bytes.
	Edits string
}

// longestEdit is the length at which an edit stops growing, so that Original widens a range only a little.
const longestEdit = 32

// Reversibly folds s, which must be valid UTF-8.
func Reversibly(s string) Reversible {
	folded := make([]byte, 0, len(s))
	var edits []byte
	// The open edit replaced s[from:at] by folded[foldedFrom:]. The last closed one ended at folded[closed].
	from, foldedFrom, closed := 0, 0, 0
	closeEdit := func(at, foldedAt int) {
		if from < at {
			edits = appendHeader(edits, foldedFrom-closed, foldedAt-foldedFrom, at-from)
			edits, closed = append(edits, s[from:at]...), foldedAt
		}
		from, foldedFrom = at, foldedAt
	}
	for at := 0; at < len(s); {
		foldedAt := len(folded)
		size := alreadyFolded(s[at:])
		folded = append(folded, s[at:at+size]...)
		if size == 0 {
			folded, size = full.appendCluster(folded, s[at:])
		}
		if string(folded[foldedAt:]) == s[at:at+size] {
			closeEdit(at, foldedAt)
			from, foldedFrom = at+size, len(folded)
		} else if at-from >= longestEdit {
			closeEdit(at, foldedAt)
		}
		at += size
	}
	closeEdit(len(s), len(folded))
	return Reversible{string(folded), string(edits)}
}

// appendHeader appends an edit's distance from the last one, and its lengths in the folded text and
// in the original, as varints. Most edits turn a letter of up to three bytes into one of a single byte.
// Those have only the first varint, whose low two bits hold the original's length. For the others they are zero.
func appendHeader(edits []byte, distance, folded, original int) []byte {
	if folded == 1 && original <= 3 {
		return binary.AppendUvarint(edits, uint64(distance<<2|original))
	}
	for _, n := range [...]int{distance << 2, folded, original} {
		edits = binary.AppendUvarint(edits, uint64(n))
	}
	return edits
}

// alreadyFolded returns the length of the run of plain ASCII at the start of s that folding leaves
// as it is. It stops short of the run's last character, which may carry an accent that follows.
func alreadyFolded(s string) int {
	n := 0
	for n < len(s) && s[n] < utf8.RuneSelf && (s[n] < 'A' || s[n] > 'Z') && (s[n] > ' ' || s[n] == ' ' && n > 0 && s[n-1] != ' ') {
		n++
	}
	return max(n-1, 0)
}

// appendCluster folds the first character of s, with those after it that are dropped or cannot be
// folded alone. It returns the number of bytes that it took.
func (n *normalizer) appendCluster(dst []byte, s string) (_ []byte, size int) {
	first, size := utf8.DecodeRuneInString(s)
	folded := n.foldRune(first)
	for size < len(s) && s[size] >= utf8.RuneSelf {
		r, width := utf8.DecodeRuneInString(s[size:])
		if next := n.foldRune(r); next == needsContext {
			folded = needsContext
		} else if next != dropped {
			break
		}
		size += width
	}
	if folded != needsContext {
		return appendRune(dst, 0, folded), size
	}
	for _, r := range n.transform(s[:size]) {
		dst = appendRune(dst, 0, r)
	}
	return dst, size
}

// Original returns the text that folded to Folded[from:to]. Where an end falls inside an edit, it takes all of that edit.
func (r Reversible) Original(from, to int) string { return r.Reader().Original(from, to) }

// A Reader gives the originals of many ranges, and reads the edits before them only once.
type Reader struct {
	// rest lacks the edits that lie before the last range. The last of those ended at passed.
	rest   Reversible
	passed int
}

// Reader returns one that is at the start of the text.
func (r Reversible) Reader() *Reader { return &Reader{rest: r} }

// Original is Reversible.Original for a range that does not start before the last.
func (reader *Reader) Original(from, to int) string {
	var original strings.Builder
	r, edits, first := reader.rest, reader.rest.Edits, from
	varint := func() int {
		value, size := binary.Uvarint([]byte(edits[:min(len(edits), binary.MaxVarintLen32)]))
		edits = edits[size:]
		return int(value)
	}
	for end := reader.passed; edits != ""; {
		header := varint()
		start, folded, length := end+header>>2, 1, header&3
		if length == 0 {
			folded, length = varint(), varint()
		}
		end = start + folded
		if start > to || start == to && end > to {
			break
		}
		if end > from || start == from {
			original.WriteString(r.Folded[min(from, start):start])
			original.WriteString(edits[:length])
			from = end
		}
		edits = edits[length:]
		if end < first {
			reader.rest.Edits, reader.passed = edits, end
		}
	}
	original.WriteString(r.Folded[from:max(from, to)])
	return original.String()
}
