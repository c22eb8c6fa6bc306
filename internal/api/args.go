package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Args are a call's arguments, from a JSON object or a URL's query.
type Args struct {
	// object is a map, since a struct would match keys in any letter case.
	object map[string]json.RawMessage
	query  string
}

// JSONArgs reads a JSON object. Any other JSON value, like no text at all, holds no arguments.
func JSONArgs(data []byte) (Args, error) {
	var object map[string]json.RawMessage
	// The decoder's message is left out: it quotes the input.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &object)); ok && len(data) > 0 {
		return Args{}, BadRequest(fmt.Sprintf("The body is not valid JSON, or is nested too deeply, at byte %d.", syntax.Offset),
			"Send the arguments as one JSON object.")
	}
	return Args{object: object}, nil
}

// QueryArgs reads the raw query of a URL.
func QueryArgs(raw string) Args { return Args{query: raw} }

// param finds the first value of a query parameter, without the map that url.ParseQuery builds.
func (a Args) param(name string) string {
	for pair := range strings.SplitSeq(a.query, "&") {
		if key, raw, _ := strings.Cut(pair, "="); unescape(key) == name {
			return strings.ToValidUTF8(unescape(raw), "\uFFFD")
		}
	}
	return ""
}

func unescape(raw string) string {
	text, err := url.QueryUnescape(raw)
	if err != nil {
		return strings.ReplaceAll(raw, "+", " ") // a stray percent sign, as in "100%", is itself
	}
	return text
}

// text returns a string argument, empty where it is missing or null; ok is false where it is of another type.
func (a Args) text(name string) (value string, ok bool) {
	raw, found := a.object[name]
	if !found {
		return a.param(name), true
	}
	if raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1 : len(raw)-1]), true // as most are, and the decoder is slow to say so
	}
	var decoded string
	err := json.Unmarshal(raw, &decoded)
	return decoded, err == nil
}

// numeral returns an argument as it was written, empty where it is missing or null.
func (a Args) numeral(name string) string {
	if raw, found := a.object[name]; found && string(raw) != "null" {
		return string(raw)
	}
	return a.param(name)
}

// form reads arguments, and collects what is wrong with each.
type form struct {
	Args
	faults []FieldError
}

func (f *form) fault(name, problem string) {
	f.faults = append(f.faults, FieldError{Pointer: "/" + name, Detail: fmt.Sprintf("The %s field %s.", name, problem)})
}

func (f *form) optional(name string) string {
	value, ok := f.text(name)
	if !ok {
		f.fault(name, "must be a string")
	}
	return value
}

func (f *form) required(name string, maxLength int) string {
	value, ok := f.text(name)
	switch {
	case !ok:
		f.fault(name, "must be a string")
	case strings.TrimSpace(value) == "":
		f.fault(name, "is required")
	case utf8.RuneCountInString(value) > maxLength:
		f.fault(name, fmt.Sprintf("must not be longer than %d characters", maxLength))
	}
	return value
}

// count reads an integer from 1 to most. As in JSON Schema, 5.0 is one.
func (f *form) count(name string, fallback, most int) int {
	numeral := f.numeral(name)
	if numeral == "" {
		return fallback
	}
	n, err := strconv.ParseFloat(numeral, 64)
	if err != nil || n != math.Trunc(n) || n < 1 || n > float64(most) {
		f.fault(name, fmt.Sprintf("must be an integer between 1 and %d", most))
		return fallback
	}
	return int(n)
}

func (f *form) err() error {
	if len(f.faults) > 0 {
		return validationFailed(f.faults...)
	}
	return nil
}
