package mapping

import (
	"fmt"

	"github.com/dowser-search/dowser/internal/tabular"
)

// The limits on a row. They are a judgement: far above any name or list of memberships,
// they keep one row from swelling the index or every answer that holds it.
const (
	MaxField    = 16 << 10 // bytes in an id, a title, a subtitle or a searched value
	MaxRow      = 1 << 20  // bytes in a row
	MaxScopeIDs = 10_000   // ids in a row's scope field, or values in a filter's
	maxDepth    = 32       // lists and objects inside one another
)

// ErrRowSize is the error for a row of more than MaxRow bytes.
var ErrRowSize = fmt.Errorf("the row is %w of %d bytes", tabular.ErrLimit, MaxRow)

var (
	errFieldSize = fmt.Errorf("is %w of %d bytes for a field", tabular.ErrLimit, MaxField)
	errScopeSize = fmt.Errorf("is %w of %d ids for a scope or a filter", tabular.ErrLimit, MaxScopeIDs)
	errDepth     = fmt.Errorf("is %w of %d levels of nesting", tabular.ErrLimit, maxDepth)
)

// tooDeep reports whether valid JSON nests past maxDepth. Walking a value
// reads it once for each level, so depth is checked first, in one pass.
func tooDeep(text string) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}
