package fold

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A folder applies a spelling. Normalization costs about a microsecond a name,
// but nearly every character folds to one other whatever stands around it, so
// a folder learns those as it meets them and spells out only the rest.
type folder struct {
	spell  func(string) string
	learnt [1 << 16]atomic.Int32
}

const (
	unlearnt   = 0
	contextual = -1
)

func (f *folder) text(s string) string {
	var buf [96]byte
	if folded := f.append(buf[:0], s); string(folded) != s {
		return string(folded)
	}
	return s
}

func (f *folder) append(dst []byte, s string) []byte {
	start := len(dst)
	for _, r := range s {
		switch {
		case 'A' <= r && r <= 'Z':
			dst = append(dst, byte(r|0x20))
		case ' ' < r && r < utf8.RuneSelf:
			dst = append(dst, byte(r))
		default:
			if r = f.alone(r); r == contextual {
				return f.appendSpelt(dst[:start], s)
			}
			dst = appendRune(dst, start, r)
		}
	}
	return trimEnd(dst, start)
}

func (f *folder) appendSpelt(dst []byte, s string) []byte {
	start := len(dst)
	for _, r := range f.spell(strings.ToValidUTF8(s, "\uFFFD")) {
		dst = appendRune(dst, start, r)
	}
	return trimEnd(dst, start)
}

// alone returns what r folds to, or contextual if that is not always one character.
func (f *folder) alone(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if int(r) >= len(f.learnt) || r == utf8.RuneError {
		return contextual
	}
	if known := f.learnt[r].Load(); known != unlearnt {
		return known
	}
	spelt := f.spell(string(r))
	folded, size := utf8.DecodeRuneInString(spelt)
	if size != len(spelt) || joinsPrevious(string(r)) || joinsPrevious(spelt) || unicode.Is(unicode.Mn, r) {
		folded = contextual
	}
	f.learnt[r].Store(folded)
	return folded
}

func joinsPrevious(s string) bool { return !norm.NFKC.PropertiesString(s).BoundaryBefore() }

// appendRune writes white space as one space, and none at the start of the text.
func appendRune(dst []byte, start int, r rune) []byte {
	if !unicode.IsSpace(r) {
		return utf8.AppendRune(dst, r)
	}
	if len(dst) == start || dst[len(dst)-1] == ' ' {
		return dst
	}
	return append(dst, ' ')
}

func trimEnd(dst []byte, start int) []byte {
	if len(dst) > start && dst[len(dst)-1] == ' ' {
		return dst[:len(dst)-1]
	}
	return dst
}
