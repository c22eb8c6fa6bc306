package sqldb

import (
	"slices"
	"strings"
)

// term is a part of a phrase between keywords or commas, such as one condition of a WHERE.
type term struct {
	// lead is what comes between the last term and this one.
	lead, body phrase
}

// separators bind less tightly than any comparison.
var separators = strings.Fields(`, ; and or select from where on having when then else as by limit
	union intersect except group order join inner cross natural left right asc desc`)

func (d *Dialect) terms(p phrase) []term {
	terms := []term{{}}
	for i, n := range p {
		last := &terms[len(terms)-1]
		separates := n.is(separators...) || d == MySQL && n.is("&&", "||", "xor")
		switch {
		case n.is("from") && i > 1 && p[i-1].is("distinct"):
			separates = false
		case n.is("left", "right") && i+1 < len(p) && p[i+1].isParentheses(): // the functions
			separates = false
		case n.is("not", "distinct"):
			separates = len(last.body) == 0
		}
		switch {
		case !separates:
			last.body = append(last.body, n)
		case len(last.body) == 0:
			last.lead = append(last.lead, n)
		default:
			terms = append(terms, term{lead: phrase{n}})
		}
	}
	return terms
}

// relation is what a comparison asks.
type relation uint8

const (
	unrelated relation = iota
	equal
	among   // equal to an item of a list, a subquery or an array
	ordered // less or greater, which does not identify a person
	pattern // LIKE and regular expressions, which read parts of an argument as wildcards
)

// operators lists the longer of two spellings first.
var operators = []struct {
	words    string
	relation relation
	negated  bool
}{
	{"= any", among, false},
	{"= some", among, false},
	{"in", among, false},
	{"not in", among, true},
	{"<> all", among, true},
	{"!= all", among, true},
	{"is not distinct from", equal, false},
	{"is distinct from", equal, true},
	{"is not", equal, true},
	{"is", equal, false},
	{"=", equal, false},
	{"==", equal, false},
	{"<=>", equal, false},
	{"<>", equal, true},
	{"!=", equal, true},
	{"<", ordered, false},
	{"<=", ordered, false},
	{">", ordered, false},
	{">=", ordered, false},
}

var patternOperators = strings.Fields("like ilike rlike regexp glob similar match against sounds ~ ~* ~~ ~~* !~ !~* !~~ !~~*")

type comparison struct {
	left, right phrase
	relation    relation
	negated     bool
	// ofArray is set for ANY and ALL, whose parentheses hold an array where those of IN hold a list.
	ofArray bool
}

// comparisonIn finds the first comparison at a term's own level.
func comparisonIn(body phrase) comparison {
	for i := 1; i < len(body)-1; i++ {
		if body[i].is(patternOperators...) {
			return comparison{left: body[:i], right: body[i+1:], relation: pattern}
		}
		for _, operator := range operators {
			words := strings.Fields(operator.words)
			end := i + len(words)
			if end < len(body) && slices.EqualFunc(body[i:end], words, func(n node, w string) bool { return n.is(w) }) {
				return comparison{body[:i], body[end:], operator.relation, operator.negated, body[end-1].is("any", "some", "all")}
			}
		}
	}
	return comparison{}
}

// bare takes off the casts, collations and parentheses around a value. Casts lose the spelling: 007 becomes 7.
func (p phrase) bare() phrase {
	if len(p) == 1 && p[0].isParentheses() && p[0].inner.index("select", "with", ",") < 0 {
		return p[0].inner.bare()
	}
	if len(p) == 2 && p[0].is("cast", "convert") {
		if end := p[1].inner.index("as", "using", ","); end > 0 {
			return p[1].inner[:end].bare()
		}
	}
	if len(p) > 1 && p[0].is("binary") {
		return p[1:].bare()
	}
	for i := len(p) - 1; i > 0; i-- {
		if p[i].is("::", "collate") {
			return p[:i].bare()
		}
		if p[i].kind == symbol && !p[i].is(".") {
			break
		}
	}
	return p
}

// readsNoColumn reports whether a value is made only of arguments, literals and the functions of
// those. Arithmetic is not among them, since MySQL and SQLite make some number of any text.
func (p phrase) readsNoColumn() bool {
	for i, n := range p {
		isFunction := i+1 < len(p) && p[i+1].isParentheses() && !n.is("select")
		isType := i > 0 && p[i-1].is("::", "as")
		switch n.kind {
		case word, name:
			if !n.alias && !isFunction && !isType && !n.is("as", "null", "true", "false") {
				return false
			}
		case symbol:
			if !n.alias && !n.is(",", "::", "||") {
				return false
			}
		case group:
			if !n.inner.readsNoColumn() {
				return false
			}
		case literal, placeholder:
		}
	}
	return true
}

// isArgument reports whether a value comes from the caller alone.
func (p phrase) isArgument() bool { return p.holdsArgument() && p.bare().readsNoColumn() }

// markAliases finds the names that a query gives to arguments, as in `select $1 as subject`, and marks their uses.
func (d *Dialect) markAliases(query phrase) {
	aliases := map[string]bool{}
	spelling := func(n node) string { return strings.ToLower(strings.Trim(n.text, `"`)) }
	query.walk(func(p phrase) {
		terms := d.terms(p)
		for i, t := range terms[1:] {
			if t.lead.index("as") == 0 && len(t.body) == 1 && terms[i].body.isArgument() && p.index("select") >= 0 {
				aliases[spelling(t.body[0])] = true
			}
		}
	})
	query.walk(func(p phrase) {
		for i, n := range p {
			p[i].alias = n.isIdentifier() && aliases[spelling(n)]
			if p[i].alias && i > 1 && p[i-1].is(".") {
				p[i-2].alias, p[i-1].alias = true, true
			}
		}
	})
}

// items returns the values of a list or a row in parentheses.
func (p phrase) items() []phrase {
	if len(p) != 1 || !p[0].isParentheses() || p[0].inner.index("select", "values") >= 0 {
		return nil
	}
	return p[0].inner.split()
}

// selected splits a subquery of one column, in parentheses, into that column and all from its FROM on.
func (p phrase) selected() (column, rest phrase) {
	if len(p) != 1 || p[0].inner.index("select") != 0 || p[0].inner.index("union", "intersect", "except", "limit") >= 0 {
		return nil, nil
	}
	query := p[0].inner[1:]
	if query.index("distinct") == 0 {
		query = query[1:]
	}
	from := query.index("from")
	if from < 1 || query[:from].index(",", "*") >= 0 {
		return nil, nil
	}
	return query[:query.index("as", "from")], query[from:]
}
