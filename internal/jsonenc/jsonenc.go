// Package jsonenc appends strings to hand-built JSON. Search replies are built
// this way because reflection would cost more than the search.
package jsonenc

import (
	"encoding/json"
	"unicode/utf8"
)

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	return append(AppendEscaped(append(dst, '"'), s), '"')
}

// AppendEscaped appends s as the inside of a JSON string.
func AppendEscaped(dst []byte, s string) []byte {
	var seen byte
	for i := range len(s) {
		seen |= class[s[i]]
	}
	if seen == 0 || seen == multibyte && utf8.ValidString(s) {
		return append(dst, s...)
	}
	return appendSlowly(dst, s)
}

func appendSlowly(dst []byte, s string) []byte {
	start := 0
	for i, r := range s {
		if r == utf8.RuneError {
			_, size := utf8.DecodeRuneInString(s[i:])
			dst, start = append(append(dst, s[start:i]...), "\uFFFD"...), i+size
		} else if r < utf8.RuneSelf && class[r] == escaped {
			dst, start = append(append(dst, s[start:i]...), escapes[r]...), i+1
		}
	}
	return append(dst, s[start:]...)
}

const (
	multibyte = 1 << iota
	escaped
)

var class, escapes = func() (class [256]byte, escapes [utf8.RuneSelf]string) {
	for c := range class {
		switch {
		case c >= utf8.RuneSelf:
			class[c] = multibyte
		case c < ' ' || c == '"' || c == '\\':
			quoted, _ := json.Marshal(string(rune(c))) // a string always encodes
			class[c], escapes[c] = escaped, string(quoted[1:len(quoted)-1])
		}
	}
	return class, escapes
}()
