package records

import (
	"iter"
	"strings"
)

// Close matches ignore apostrophes, so that "odwyer" finds O'Dwyer.

func dropApostrophes(s string) string { return strings.ReplaceAll(s, "'", "") }

// HasWithApostrophes reports whether a part of folded text that has apostrophes would hold a word without them.
func HasWithApostrophes(text, word string) bool {
	from, to := indexWithApostrophes(text, word)
	return from < to
}

// indexWithApostrophes returns the range for HasWithApostrophes, or an empty one.
func indexWithApostrophes(text, word string) (from, to int) {
	for start, end := range wordsWithApostrophes(text) {
		if end-start <= len(word) {
			continue
		}
		if at := strings.Index(dropApostrophes(text[start:end]), word); at >= 0 {
			return start + withApostrophes(text[start:end], at), start + withApostrophes(text[start:end], at+len(word)-1) + 1
		}
	}
	return 0, 0
}

// withApostrophes returns where text has the byte that is at this offset once its apostrophes are dropped.
func withApostrophes(text string, offset int) int {
	for at := 0; at <= offset; at++ {
		if text[at] == '\'' {
			offset++
		}
	}
	return offset
}

// WordsWithoutApostrophes yields each word of folded text that has apostrophes, without them. An index
// needs those beside the text itself, so that "oneil" has "o'neil" among its candidates.
func WordsWithoutApostrophes(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from, to := range wordsWithApostrophes(text) {
			if !yield(dropApostrophes(text[from:to])) {
				return
			}
		}
	}
}

// wordsWithApostrophes yields the range of each space-separated word of folded text that has an apostrophe.
func wordsWithApostrophes(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for to := 0; ; {
			skip := strings.IndexByte(text[to:], '\'')
			if skip < 0 {
				return
			}
			from := strings.LastIndexByte(text[:to+skip], ' ') + 1
			word, _, _ := strings.Cut(text[from:], " ")
			to = from + len(word)
			if !yield(from, to) {
				return
			}
		}
	}
}
