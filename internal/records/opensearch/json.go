package opensearch

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Documents and queries are built by appending, which spares each row and each search the cost of reflection.

func appendQuoted(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // Its only error is for a byte that is not UTF-8, which it replaces.
	return dst
}

func quote(s string) string { return string(appendQuoted(nil, s)) }

func jsonArray(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func appendField(dst []byte, name string, values []string) []byte {
	if len(values) == 0 {
		return dst
	}
	return appendList(appendName(dst, name), values)
}

func appendBinary(dst []byte, name string, value []byte) []byte {
	if len(value) == 0 {
		return dst
	}
	return append(base64.StdEncoding.AppendEncode(append(appendName(dst, name), '"'), value), '"')
}

func appendName(dst []byte, name string) []byte {
	return append(append(append(dst, `,"`...), name...), `":`...)
}

func appendList(dst []byte, values []string) []byte {
	dst = append(dst, '[')
	for i, value := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendQuoted(dst, value)
	}
	return append(dst, ']')
}
