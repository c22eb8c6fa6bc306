package opensearch

import (
	"strconv"
	"unicode/utf8"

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
func oneOf(field string, values ...string) clause {
	return `{"terms":{"` + field + `":` + string(appendList(nil, values, keyword)) + `}}`
}

// contains matches a substring of one value of an n-gram field.
func contains(field, part string) clause {
	switch length := utf8.RuneCountInString(part); {
	case length < 3:
		return `{"term":{"` + field + `.short":` + quote(part) + `}}`
	case length == 3:
		return `{"term":{"` + field + `":` + quote(part) + `}}`
	}
	return `{"match_phrase":{"` + field + `":` + quote(part) + `}}`
}

// textOrCode looks for text in every value. If dropping its punctuation gives
// a different code, it also looks for that among the codes.
func textOrCode(text, code string, match func(field, value string) clause) clause {
	if code == "" || code == text {
		return match("text", text)
	}
	return anyOf(match("text", text), match("code", code))
}

func exact(q *records.Query) clause {
	return textOrCode(q.Text, q.Code, func(field, value string) clause { return oneOf("whole_"+field, value) })
}

func prefix(q *records.Query) clause {
	return textOrCode(q.Text, q.Code, func(field, value string) clause { return contains(field, withStartMark(value)) })
}

func substring(q *records.Query) clause { return textOrCode(q.Text, q.Code, contains) }

func hasWord(w records.Word) clause {
	return anyOf(textOrCode(w.Text, w.Code, contains), contains("loose", w.Text))
}

// everyWord matches the rows that hold each of the query's words. It need not match rows that substring does.
func everyWord(q *records.Query) clause {
	if q.Words[0].Text == q.Text {
		return contains("loose", q.Text)
	}
	each := make([]clause, len(q.Words))
	for i, w := range q.Words {
		each[i] = hasWord(w)
	}
	return allOf(each...)
}

// oneTypo matches rows that have every word but for one typo. It is empty where no word can have one.
func oneTypo(q *records.Query) clause {
	var required, withoutTypo []clause
	for _, w := range q.Words {
		if !w.Typo {
			required = append(required, hasWord(w))
			continue
		}
		// The default rewrite would keep only the 50 nearest words of all organizations.
		near := `{"fuzzy":{"word":{"value":` + quote(w.Text) + `,"fuzziness":1,"transpositions":true,"rewrite":"constant_score"}}}`
		required, withoutTypo = append(required, anyOf(hasWord(w), near)), append(withoutTypo, hasWord(w))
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
