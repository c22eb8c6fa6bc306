package sqldb

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads just enough SQL to find a placeholder and what stands around it.
// It knows tokens and nesting but no grammar, and leaves judging the query to the database.

// node is a token, or a group in brackets or from CASE to END.
type node struct {
	// space is the white space and the comments that come before.
	space string
	// text is a token, or what opens a group.
	text string
	kind nodeKind
	// arg is a placeholder's argument, counted from 0.
	arg int
	// alias marks a name that stands for an argument.
	alias bool

	inner   phrase
	closing string // with the space before it
}

type nodeKind uint8

const (
	symbol nodeKind = iota
	word
	name // one that cannot be a keyword, as it is quoted or follows a dot
	literal
	placeholder
	group
)

// phrase is a run of nodes at one level.
type phrase []node

// is reports whether a node is one of the keywords or symbols, which are given in lower case.
func (n node) is(texts ...string) bool {
	return (n.kind == word || n.kind == symbol) && slices.Contains(texts, strings.ToLower(n.text))
}

func (n node) isParentheses() bool { return n.kind == group && n.text == "(" }

func (n node) isIdentifier() bool { return n.kind == word || n.kind == name }

func (n node) holdsArgument() bool {
	return n.kind == placeholder || n.alias || n.inner.holdsArgument()
}

func (p phrase) holdsArgument() bool { return slices.ContainsFunc(p, node.holdsArgument) }

// index finds the first of the keywords or symbols at this level.
func (p phrase) index(texts ...string) int {
	return slices.IndexFunc(p, func(n node) bool { return n.is(texts...) })
}

// split cuts a list at its commas.
func (p phrase) split() []phrase {
	if comma := p.index(","); comma >= 0 {
		return append([]phrase{p[:comma]}, p[comma+1:].split()...)
	}
	return []phrase{p}
}

// walk visits a phrase and all that are nested in it.
func (p phrase) walk(visit func(phrase)) {
	visit(p)
	for _, n := range p {
		if n.kind == group {
			n.inner.walk(visit)
		}
	}
}

// render writes a phrase as it was read, except that placeholderOf writes its placeholders.
func (p phrase) render(placeholderOf func(node) string) string {
	var b strings.Builder
	for _, n := range p {
		b.WriteString(n.space)
		if n.kind == placeholder {
			b.WriteString(placeholderOf(n))
		} else {
			b.WriteString(n.text + n.inner.render(placeholderOf) + n.closing)
		}
	}
	return b.String()
}

func (p phrase) String() string {
	return strings.Join(strings.Fields(p.render(func(n node) string { return n.text })), " ")
}

// lexicon has a dialect's patterns, each of which matches at the start of a text.
type lexicon struct {
	space  *regexp.Regexp
	tokens []tokenPattern // in the order in which they are tried
}

type tokenPattern struct {
	kind    nodeKind
	pattern *regexp.Regexp
}

func newLexicon(comments, placeholders, texts, names, operators string) *lexicon {
	atStart := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?s:` + pattern + `)`) }
	return &lexicon{atStart(`(?:\s|/\*.*?\*/|` + comments + `)*`), []tokenPattern{
		{placeholder, atStart(placeholders)},
		{literal, atStart(texts + `|\d+(?:\.\d*)?\b`)},
		{name, atStart(names)},
		{word, atStart(`[\w[:^ascii:]][\w$[:^ascii:]]*`)},
		{symbol, atStart(operators + `|->>?|\|\||&&|<=>|[<>!=]=|<>|.`)},
	}}
}

const (
	plainString   = `'(?:[^']|'')*'`
	escapedString = `'(?:[^'\\]|''|\\.)*'`
	doubleQuoted  = `"(?:[^"]|"")*"`
	backQuoted    = "`(?:[^`]|``)*`"
)

var lexicons = map[*Dialect]*lexicon{
	Postgres: newLexicon(`--[^\n]*`, `\$\d+`, `[eE]`+escapedString+`|`+plainString+`|\$\w*\$.*?\$\w*\$`, doubleQuoted,
		`::|=>|:=|#>>?|@>|<@|<<=?|>>=?|!?~~?\*?`),
	MySQL:  newLexicon(`--\s[^\n]*|#[^\n]*`, `\?`, `(?:_\w+)?`+escapedString+`|"(?:[^"\\]|""|\\.)*"`, backQuoted, `:=`),
	SQLite: newLexicon(`--[^\n]*`, `\?\d*|[$:@]\w+`, plainString, doubleQuoted+`|`+backQuoted+`|\[[^\]]*\]`, `<<|>>`),
}

var closers = map[string]string{"(": ")", "[": "]", "case": "end"}

type parser struct {
	lexicon *lexicon
	rest    string
	// arity is the number of arguments that the placeholders so far call for.
	arity int
	named map[string]int
}

// parse reads a query, and returns the number of arguments that it takes.
func (d *Dialect) parse(query string) (_ phrase, arity int, err error) {
	p := parser{lexicon: lexicons[d], rest: terminator.ReplaceAllString(query, ""), named: map[string]int{}}
	nodes, _, err := p.until("")
	return nodes, p.arity, err
}

// until reads up to a closing token, or else to the end.
func (p *parser) until(closer string) (nodes phrase, closing string, err error) {
	for {
		n := p.next()
		if len(nodes) > 0 && nodes[len(nodes)-1].is(".") && n.kind == word {
			n.kind = name
		}
		switch {
		case n.text == "" && closer != "":
			return nil, "", errors.New("the query lacks a closing " + strconv.Quote(closer))
		case n.text == "" || n.is(closer):
			return nodes, n.space + n.text, nil
		case n.is("(", "[", "case"):
			n.kind = group
			n.inner, n.closing, err = p.until(closers[strings.ToLower(n.text)])
			if err != nil {
				return nil, "", err
			}
		}
		nodes = append(nodes, n)
	}
}

// next returns a token, which has no text at the end of the query.
func (p *parser) next() node {
	n := node{space: p.lexicon.space.FindString(p.rest)}
	p.rest = p.rest[len(n.space):]
	for _, token := range p.lexicon.tokens {
		n.kind, n.text = token.kind, token.pattern.FindString(p.rest)
		if n.text != "" {
			break
		}
	}
	p.rest = p.rest[len(n.text):]
	if n.kind == placeholder {
		n.arg = p.number(n.text) - 1
	}
	return n
}

// number gives a placeholder the number that it states, or that its name had before, or else the next.
func (p *parser) number(text string) int {
	number, err := strconv.Atoi(text[1:])
	if err != nil || number < 1 {
		if text == "?" || p.named[text] == 0 {
			p.named[text] = p.arity + 1
		}
		number = p.named[text]
	}
	p.arity = max(p.arity, number)
	return number
}
