package opensearch

import (
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// startMark goes before each value in an n-gram field, so that a search for a prefix
// is a search for a substring. Folded text has no capitals, so no query can hold it.
const startMark = "A"

// longestTerm is well under Lucene's limit, and over any word that a query can fold to.
const longestTerm = 8 << 10

// keyword returns what a keyword field holds for a value: the value itself, or its hash if it is long.
func keyword(value string) string {
	const longest = 40 // A hash is longer than this, so no value can be mistaken for one.
	if len(value) <= longest {
		return value
	}
	sum := sha256.Sum256([]byte(value))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// appendDocument appends the JSON that indexes a record. Its fields are described at indexTemplate.
func appendDocument(dst []byte, r *records.Record, packed packedRow, k key, i index) []byte {
	var text, code, loose, words []string
	folded := r.Text()
	for kind, value := range folded.Values() {
		text = append(text, value)
		if kind.Is(records.BareCode) {
			code = append(code, value)
		} else if strings.Contains(value, "'") {
			loose = append(loose, strings.ReplaceAll(value, "'", ""))
		}
	}
	for word := range folded.WithoutApostrophes().WholeWords() {
		if len(word) <= longestTerm {
			words = append(words, word)
		}
	}
	dst = appendQuoted(append(dst, `{"id":`...), keyword(r.ID))
	dst = appendField(dst, "scope", facetValues(r), keyword)
	dst = appendField(dst, "text", text, withStartMark)
	dst = appendField(dst, "whole_text", text, keyword)
	dst = appendField(dst, "code", code, withStartMark)
	dst = appendField(dst, "whole_code", code, keyword)
	dst = appendField(dst, "loose", loose, unchanged)
	dst = appendField(dst, "word", words, unchanged)
	dst = strconv.AppendInt(append(dst, `,"rank":`...), k.rank(r.Title), 10)
	dst = strconv.AppendInt(append(dst, `,"bucket":`...), int64(k.bucket()), 10)
	dst = strconv.AppendInt(append(dst, `,"checksum":`...), k.checksum(i), 10)
	dst = base64.StdEncoding.AppendEncode(append(dst, `,"row":"`...), packed)
	return append(dst, `"}`...)
}

func withStartMark(value string) string { return startMark + value }
func unchanged(value string) string     { return value }

func facetValues(r *records.Record) (values []string) {
	for _, facet := range r.Facets {
		values = append(values, facet.Value)
	}
	return values
}
