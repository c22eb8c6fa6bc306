package markdown

import (
	"errors"
	"regexp"
	"strings"
)

var errUnclosedExpression = errors.New("an expression in braces is never closed, so it is unclear which text everyone may see")

var (
	// logic matches what shows the text between braces to be code, and not a placeholder such as {id}.
	logic = regexp.MustCompile(`&&|\|\||\?|=>|<[A-Za-z>]|\breturn\b`)
	// readsUser matches a use of the variable by which Mintlify shows each reader other text.
	readsUser = regexp.MustCompile(`\buser\s*(?:\??\.\s*[\w$]|(?:\?\.)?\[|&&|\?)`)
	plainName = regexp.MustCompile(`^[{\s]*[\w$.?]+[}\s]*$`)
)

// isComputed reports whether an expression, with its braces, computes what is
// shown. Its text is then for some readers only, or for none. Outside MDX, only an
// expression that tests the user counts, as in the Markdown copies that Mintlify publishes.
func (s *scanner) isComputed(expression string) bool {
	inner := strings.TrimSpace(expression[1 : len(expression)-1])
	if value, isLiteral := stringLiteral(inner); isLiteral {
		isTemplate := inner[0] == '`' && strings.Count(value, "${") > strings.Count(value, `\${`)
		return s.isMDX && isTemplate && readsUser.MatchString(value)
	}
	if !s.isMDX {
		return strings.Contains(inner, "user") && readsUser.MatchString(inner) && logic.MatchString(inner) && !plainName.MatchString(inner)
	}
	return logic.MatchString(inner) || readsUser.MatchString(inner) && !plainName.MatchString(inner)
}

// opensCondition reports whether the braces that open text, whose end was not found, start with a test.
func (s *scanner) opensCondition(text string) bool {
	start, _, _ := strings.Cut(opening(text), "}")
	isTest := strings.Contains(start, "&&")
	return isTest && s.isMDX || (isTest || strings.Contains(start, "?")) && readsUser.MatchString(start)
}

// opening returns the first words inside the braces that open text.
func opening(text string) string {
	const longest = 300 // bytes
	start, _, _ := strings.Cut(strings.TrimSpace(text[1:min(len(text), longest)]), "\n\n")
	return start
}

// skipComputed drops the expression at the scanner's position, if it computes what is shown.
func (s *scanner) skipComputed() bool {
	if !s.isMDX && !strings.Contains(opening(s.rest()), "user") {
		return false
	}
	length, searched := expressionLength(s.ahead())
	if length < 0 && s.opensCondition(s.rest()) {
		s.cost.Refuse(errUnclosedExpression)
	}
	if length < 0 || !s.isComputed(s.rest()[:length]) {
		s.lookahead -= searched
		return false
	}
	s.lookahead -= searched - length
	// A partial that is shown only here must not become a page of its own.
	for opened := range strings.SplitSeq(s.rest()[:length], "<") {
		name := opened[:len(opened)-len(strings.TrimLeftFunc(opened, isNameLetter))]
		if partial, ok := s.bindings[name]; ok {
			s.noteIncluded(partial.excerpt)
		}
	}
	s.at += length
	return true
}

// withoutComputedText is skipComputed for a piece that is copied whole, such as the content of a pre element.
func (s *scanner) withoutComputedText(text string) string {
	inner := *s
	inner.file.text, inner.at = text, 0
	var kept strings.Builder
	for {
		before, _, found := strings.Cut(inner.rest(), "{")
		kept.WriteString(before)
		if !found {
			s.lookahead = inner.lookahead
			return kept.String()
		}
		inner.at += len(before)
		if !inner.skipComputed() {
			kept.WriteByte('{')
			inner.at++
		}
	}
}

func isNameLetter(r rune) bool {
	return r == '_' || r == '$' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
}

// expressionLength measures the expression in braces that opens text; it is -1
// for one that never ends. It also returns how far it looked.
//
// Braces in strings and comments do not count, but an apostrophe in JSX opens
// no string, so this follows both languages. Where that fails, as for prose in
// braces, every brace counts.
func expressionLength(text string) (length, searched int) {
	if text == "" {
		return -1, 0
	}
	j := jsx{text: text, at: 1}
	if j.script() {
		return j.at, j.at
	}
	length = bracedLength(text)
	if length < 0 {
		return -1, len(text)
	}
	return length, max(length, j.at)
}

// jsx steps over JavaScript and the markup in it. Each method starts just
// inside its construct, ends just past it, and reports whether it found that end.
type jsx struct {
	text      string
	at, depth int
}

// next steps past the next of the given bytes and returns it, or returns zero if there is none.
func (j *jsx) next(among string) byte {
	i := strings.IndexAny(j.text[j.at:], among)
	if i < 0 {
		j.at = len(j.text)
		return 0
	}
	j.at += i + 1
	return j.text[j.at-1]
}

func (j *jsx) skipPast(end string) bool {
	i := strings.Index(j.text[j.at:], end)
	if i < 0 {
		j.at = len(j.text)
		return false
	}
	j.at += i + len(end)
	return true
}

func (j *jsx) sees(prefix string) bool { return strings.HasPrefix(j.text[j.at:], prefix) }

func (j *jsx) script() bool {
	j.depth++
	defer func() { j.depth-- }()
	for ok := j.depth < maxNesting; ok; {
		switch c := j.next("{}\"'`/<"); {
		case c == 0 || c == '}':
			return c == '}'
		case c == '{':
			ok = j.script()
		case c == '/' && j.sees("*"):
			ok = j.skipPast("*/")
		case c == '/' && j.sees("/") && j.text[j.at-2] != ':': // but not the slashes of a URL in prose
			ok = j.skipPast("\n")
		case c == '<' && j.startsValue():
			ok = j.element()
		case c == '/' && j.startsValue(), c != '/' && c != '<':
			ok = j.quoted(c)
		}
	}
	return false
}

// startsValue tells whether the byte just read opens a tag or a pattern, or else is an operator.
func (j *jsx) startsValue() bool {
	before := strings.TrimRight(j.text[:j.at-1], " \t\n")
	return strings.IndexByte("{([,;?:&|=>!", before[len(before)-1]) >= 0 || strings.HasSuffix(before, "return")
}

// quoted steps over a string, a template or a regular expression.
func (j *jsx) quoted(quote byte) bool {
	for {
		switch c := j.next("\"'`/\\\n$"); {
		case c == quote:
			return true
		case c == 0 || c == '\n' && quote != '`':
			return false
		case c == '\\':
			j.at = min(j.at+1, len(j.text))
		case c == '$' && quote == '`' && j.sees("{"):
			j.at++
			if !j.script() {
				return false
			}
		}
	}
}

func (j *jsx) element() bool {
	for open := 0; ; {
		closes := j.sees("/")
		if !j.tag() {
			return false
		}
		if closes {
			open--
		} else if j.text[j.at-2] != '/' {
			open++
		}
		if open <= 0 {
			return true
		}
		if !j.children() {
			return false
		}
	}
}

func (j *jsx) tag() bool {
	for ok := true; ok; {
		switch c := j.next("{\"'>"); c {
		case 0, '>':
			return c == '>'
		case '{':
			ok = j.script()
		default:
			ok = j.skipPast(string(c))
		}
	}
	return false
}

// children steps into the next tag.
func (j *jsx) children() bool {
	for {
		if c := j.next("{<"); c != '{' || !j.script() {
			return c == '<'
		}
	}
}
