package api

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/docs"
)

// The bounds of the calls' arguments.
const (
	MaxDocsQuery     = 200
	DefaultDocsLimit = 5
	MaxDocsLimit     = 20
	maxURL           = 4096
	maxID            = 16 << 10 // No source may give a longer one.
	maxPart          = 10_000
)

// begin counts a call whose caller may make it, and refuses it if any of its arguments is invalid.
func (a *API) begin(tool Tool, invalid []FieldError) error {
	a.options.Metrics.Called(tool)
	if len(invalid) > 0 {
		return ValidationFailed(invalid...)
	}
	return nil
}

// CheckDocsQuery returns what is wrong with a query, if anything.
func CheckDocsQuery(q docs.Query) []FieldError {
	return slices.Concat(checkText("query", q.Text, MaxDocsQuery), checkCount("limit", q.Limit, MaxDocsLimit))
}

// Check returns what is wrong with the request, if anything.
func (r ReadRequest) Check() []FieldError {
	return slices.Concat(checkText("url", r.URL, maxURL), checkCount("part", r.Part, maxPart))
}

func checkText(name, value string, maxLength int) []FieldError {
	switch {
	case strings.TrimSpace(value) == "":
		return []FieldError{Invalid(name, "is required")}
	case utf8.RuneCountInString(value) > maxLength:
		return []FieldError{Invalid(name, fmt.Sprintf("must not be longer than %d characters", maxLength))}
	}
	return nil
}

func checkCount(name string, value, most int) []FieldError {
	if value < 1 || value > most {
		return []FieldError{Invalid(name, fmt.Sprintf("must be an integer between 1 and %d", most))}
	}
	return nil
}

// Invalid describes the problem of one argument.
func Invalid(name, problem string) FieldError {
	return FieldError{Pointer: "/" + name, Detail: fmt.Sprintf("The %s field %s.", name, problem)}
}
