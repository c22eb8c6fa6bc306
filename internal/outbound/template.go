package outbound

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// Values fills placeholders. Several values for one name are sent with commas between.
type Values map[string][]string

var placeholder = regexp.MustCompile(`\{([\w.-]+)\}`)

// Placeholders returns the names of the placeholders in a URL or a header's value.
func Placeholders(text string) []string { return parseTemplate(text, inHeader).names() }

// place is the part of a request that a value goes into, which decides how it is escaped.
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

// slot is a placeholder, with the literal text before it.
type slot struct {
	before, name string
	place        place
}

// parseTemplate reads a URL if at is inPath, and a header's value if it is inHeader.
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

func (t template) names() (names []string) {
	for _, s := range t.slots {
		names = append(names, s.name)
	}
	return names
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
	case value == "", p == inPath && hasDotSegment(value):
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

// hasDotSegment reports whether a value has a dot segment. No encoding
// helps there, as proxies decode a path before they normalize it.
func hasDotSegment(value string) bool {
	for segment := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment == "." || segment == ".." {
			return true
		}
	}
	return false
}
