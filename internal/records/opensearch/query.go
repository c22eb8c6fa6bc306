package opensearch

import (
	"strconv"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
)

// A clause is a query in OpenSearch's JSON. Users' text enters one only through quote and oneOf.
type clause = string

func allOf(clauses ...clause) clause {
	if len(clauses) == 1 {
		return clauses[0]
	}
	return `{"bool":{"filter":` + jsonArray(clauses) + `}}`
}

func anyOf(clauses ...clause) clause {
	if len(clauses) == 1 {
		return clauses[0]
	}
	return atLeast(1, clauses)
}

func atLeast(n int, clauses []clause) clause {
	return `{"bool":{"should":` + jsonArray(clauses) + `,"minimum_should_match":` + strconv.Itoa(n) + `}}`
}

// oneOf matches a keyword field exactly.
func oneOf(field string, keywords []string) clause {
	return `{"terms":{"` + field + `":` + string(appendList(nil, keywords)) + `}}`
}

func mapped[T any](items []T, f func(T) string) []string {
	results := make([]string, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func hasID(ids ...string) clause { return oneOf("id", mapped(ids, keyword)) }

// inScope matches the rows of a scope that is not All.
func inScope(scope *access.Scope) clause {
	node := func(node access.Scope) clause { return inScope(&node) }
	switch {
	case len(scope.AllOf) > 0:
		return allOf(mapped(scope.AllOf, node)...)
	case len(scope.AnyOf) > 0:
		return anyOf(mapped(scope.AnyOf, node)...)
	}
	return oneOf("facet", mapped(scope.IDs, func(id string) string { return keywordOf(scope.Field, id) }))
}

// contains matches a part of one value of an n-gram field. The part follows mark, which may be empty.
func contains(field, mark, part string) clause {
	part = mark + markWords(part)
	switch length := utf8.RuneCountInString(part); {
	case length < 3:
		return `{"term":{"` + field + `.short":` + quote(part) + `}}`
	case length == 3:
		return `{"term":{"` + field + `":` + quote(part) + `}}`
	}
	return `{"match_phrase":{"` + field + `":` + quote(part) + `}}`
}

// eachSpelling calls match with each field and what to look for there. That is text in
// every value and, if dropping its punctuation gives a different code, that code among the codes.
func eachSpelling(text, code string, fields []valueField, match func(field, value string) string) (results []string) {
	for _, field := range fields {
		results = append(results, match(field.text, text))
		if code != "" && code != text {
			results = append(results, match(field.code, code))
		}
	}
	return results
}

func isWhole(q *records.Query, fields ...valueField) clause {
	return oneOf("whole", eachSpelling(q.Text, q.Code, fields, keywordOf))
}

func holds(mark, text, code string, fields ...valueField) []clause {
	return eachSpelling(text, code, fields, func(field, part string) clause { return contains(field, mark, part) })
}

func exact(q *records.Query) clause { return isWhole(q, titleField, otherField) }

func substring(q *records.Query) clause {
	return anyOf(holds("", q.Text, q.Code, titleField, otherField)...)
}

// ofGrade matches every row of a grade, and no row of a worse one.
func ofGrade(q *records.Query, grade records.Grade) clause {
	field := otherField
	if grade.InTitle() {
		field = titleField
	}
	switch grade {
	case records.WholeTitle, records.WholeValue:
		return isWhole(q, field)
	case records.StartOfTitle, records.StartOfValue:
		return anyOf(holds(startMark, q.Text, q.Code, field)...)
	case records.WordOfTitle, records.WordOfValue:
		return contains(field.text, wordMark, q.Text) // A code without its punctuation is all one word.
	case records.InsideTitle, records.InsideValue:
		return anyOf(holds("", q.Text, q.Code, field)...)
	case records.WordOfLongText:
		return contains("long", wordMark, q.Text)
	default:
		return contains("long", "", q.Text)
	}
}

func hasWord(w records.Word, longText bool) clause {
	places := append(holds("", w.Text, w.Code, titleField, otherField), withoutApostrophes(w, longText)...)
	if longText {
		places = append(places, contains("long", "", w.Text))
	}
	return anyOf(places...)
}

func withoutApostrophes(w records.Word, longText bool) []clause {
	if longText {
		return []clause{contains("loose", "", w.Text), contains("long_loose", "", w.Text)}
	}
	return []clause{contains("loose", "", w.Text)}
}

// everyWord matches the rows that hold each of the query's words. It need not match
// those that hold the whole query. It is empty where there can be no close match.
func everyWord(q *records.Query, longText bool) clause {
	switch {
	case len(q.Words) == 0:
		return ""
	case q.IsOneWord():
		return anyOf(withoutApostrophes(q.Words[0], longText)...)
	}
	return allOf(mapped(q.Words, func(w records.Word) clause { return hasWord(w, longText) })...)
}

// oneTypo matches rows that have every word but for one typo. It is empty where no word can have one.
func oneTypo(q *records.Query) clause {
	var required, withoutTypo []clause
	for _, w := range q.Words {
		asTyped := hasWord(w, false)
		if !w.Typo {
			required = append(required, asTyped)
			continue
		}
		// The default rewrite would keep only the 50 nearest words of all organizations.
		near := `{"fuzzy":{"word":{"value":` + quote(w.Text) + `,"fuzziness":1,"transpositions":true,"rewrite":"constant_score"}}}`
		required, withoutTypo = append(required, anyOf(asTyped, near)), append(withoutTypo, asTyped)
	}
	switch len(withoutTypo) {
	case 0:
		return ""
	case 1:
		return allOf(required...)
	}
	return allOf(append(required, atLeast(len(withoutTypo)-1, withoutTypo))...)
}

// bestOf matches any of the clauses, and scores a row by the first that it matches.
func bestOf(clauses []clause) clause {
	scored := make([]clause, len(clauses))
	for i, c := range clauses {
		scored[i] = `{"constant_score":{"filter":` + c + `,"boost":` + strconv.Itoa(len(clauses)-i) + `}}`
	}
	return `{"dis_max":{"queries":` + jsonArray(scored) + `}}`
}
