package wire

import "bytes"

// AppendIndented appends valid, compact JSON as json.Indent would with two
// spaces. It skips over strings without checking them, and so is several times as fast.
func AppendIndented(dst, compact []byte) []byte {
	for depth := 0; len(compact) > 0; {
		token := compact[:1]
		switch c := compact[0]; {
		case c == '"':
			token = compact[:stringLength(compact)]
			dst = append(dst, token...)
		case bytes.HasPrefix(compact, []byte("{}")), bytes.HasPrefix(compact, []byte("[]")):
			token = compact[:2]
			dst = append(dst, token...)
		case c == '{', c == '[':
			depth++
			dst = appendLine(append(dst, c), depth)
		case c == '}', c == ']':
			depth--
			dst = append(appendLine(dst, depth), c)
		case c == ',':
			dst = appendLine(append(dst, c), depth)
		case c == ':':
			dst = append(dst, ": "...)
		default:
			dst = append(dst, c)
		}
		compact = compact[len(token):]
	}
	return dst
}

func stringLength(quoted []byte) int {
	end := 1
	for ; quoted[end] != '"'; end++ {
		if quoted[end] == '\\' {
			end++
		}
	}
	return end + 1
}

func appendLine(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "  "...)
	}
	return dst
}
