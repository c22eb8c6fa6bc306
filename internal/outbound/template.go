package outbound

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Values fills placeholders. Several values for one name are sent with commas between.
type Values map[string][]string

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// place is where in a request a value lands, which decides how it stays text.
type place int

const (
	inPath place = iota
	inQuery
	inHeader
)

// template is text with {placeholders}.
type template struct {
	slots []slot
	tail  string
}

type slot struct {
	before, name string
	place        place
}

// parseTemplate reads a header's value, or a URL if it starts inPath.
func parseTemplate(text string, at place) template {
	var t template
	end := 0
	for _, match := range placeholder.FindAllStringIndex(text, -1) {
		before := text[end:match[0]]
		if at == inPath && strings.Contains(before, "?") {
			at = inQuery
		}
		end = match[1]
		t.slots = append(t.slots, slot{before: before, name: text[match[0]+1 : end-1], place: at})
	}
	t.tail = text[end:]
	return t
}

func (t template) uses(name string) bool {
	return slices.ContainsFunc(t.slots, func(s slot) bool { return s.name == name })
}

func (t template) expand(values Values) (string, error) {
	var out strings.Builder
	for _, s := range t.slots {
		out.WriteString(s.before)
		for i, value := range values[s.name] {
			encoded, ok := s.place.encode(value)
			if !ok {
				return "", fmt.Errorf("the value of {%s} cannot be sent safely in its place", s.name)
			}
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(encoded)
		}
	}
	out.WriteString(t.tail)
	return out.String(), nil
}

// encode refuses a value that the server would take for something else. An empty
// one is among them: /members/{1} would become everyone's memberships.
func (p place) encode(value string) (encoded string, ok bool) {
	switch {
	case value == "", p == inPath && climbs(value):
		return "", false
	case p == inHeader:
		// Servers trim a header, which would make " u1" and "u1" one subject.
		return value, value == strings.TrimSpace(value) && !strings.ContainsFunc(value, unicode.IsControl)
	}
	return Escape(value), true
}

// Escape percent-encodes a value for any part of a URL.
func Escape(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// climbs reports whether a value has a dot segment. No encoding
// helps there, as proxies decode a path before they normalize it.
func climbs(value string) bool {
	for segment := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment == "." || segment == ".." {
			return true
		}
	}
	return false
}
