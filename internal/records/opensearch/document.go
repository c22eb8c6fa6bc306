package opensearch

import (
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/fold"
	"github.com/dowser-search/dowser/internal/records"
)

// Marks in an n-gram field turn a search for the start of a value, or of a word, into a search
// for a substring. Folded text has no capitals, so neither a value nor a query can hold one.
const (
	startMark = "A"
	wordMark  = "B"
)

// markWords puts a wordMark after each character that is no part of a word. Values and
// queries are marked alike, so one holds the other just where it did before.
func markWords(folded string) string {
	var marked strings.Builder
	marked.Grow(len(folded) + len(folded)/4)
	for _, r := range folded {
		marked.WriteRune(r)
		if !fold.InWord(r) {
			marked.WriteString(wordMark)
		}
	}
	return marked.String()
}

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

// keywordOf is keyword for a field that several columns share. The length tells where the column's name ends.
func keywordOf(column, value string) string {
	column = keyword(column)
	return strconv.Itoa(len(column)) + ":" + column + keyword(value)
}

// A valueField is the pair of n-gram fields for the title, or for the other searched values.
type valueField struct{ text, code string }

var (
	titleField = valueField{"title", "title_code"}
	otherField = valueField{"other", "other_code"}
)

// appendDocument appends the JSON that indexes a record. Its fields are described at indexTemplate.
func appendDocument(dst []byte, r *records.Record, packed packedRow, k key, i index) []byte {
	var facets []string
	for _, facet := range r.Facets {
		facets = append(facets, keywordOf(facet.Column, facet.Value))
	}
	dst = appendQuoted(append(dst, `{"id":`...), keyword(r.ID))
	dst = appendField(dst, "facet", facets)
	dst = appendValues(dst, r.Text())
	dst = appendLongText(dst, r.LongText)
	dst = appendQuoted(append(dst, `,"order":`...), k.order(r))
	dst = strconv.AppendInt(append(dst, `,"bucket":`...), int64(k.bucket()), 10)
	dst = strconv.AppendInt(append(dst, `,"checksum":`...), k.checksum(i), 10)
	row, longText := packed.cutLongText()
	return append(appendBinary(appendBinary(dst, "row", row), "row_text", longText), '}')
}

func appendValues(dst []byte, folded records.Text) []byte {
	var whole, loose, words []string
	for _, field := range [...]valueField{titleField, otherField} {
		var text, code []string
		for kind, value := range folded.Values() {
			if inTitle := kind&records.InTitle != 0; inTitle != (field == titleField) {
				continue
			}
			text, whole = append(text, startMark+markWords(value)), append(whole, keywordOf(field.text, value))
			if kind.Is(records.BareCode) {
				code, whole = append(code, startMark+value), append(whole, keywordOf(field.code, value))
			}
			loose = appendLoose(loose, value)
		}
		dst = appendField(appendField(dst, field.text, text), field.code, code)
	}
	for word := range folded.WithoutApostrophes().WholeWords() {
		if len(word) <= longestTerm {
			words = append(words, word)
		}
	}
	return appendField(appendField(appendField(dst, "whole", whole), "loose", loose), "word", words)
}

func appendLongText(dst []byte, cells []records.Cell) []byte {
	var text, loose []string
	for _, cell := range cells {
		folded := fold.Text(cell.Value)
		// The start of long text counts only as the start of a word.
		text, loose = append(text, wordMark+markWords(folded)), appendLoose(loose, folded)
	}
	return appendField(appendField(dst, "long", text), "long_loose", loose)
}

// appendLoose appends the words of folded text that have apostrophes, without them.
func appendLoose(words []string, folded string) []string {
	for word := range records.WordsWithoutApostrophes(folded) {
		words = append(words, markWords(word))
	}
	return words
}
