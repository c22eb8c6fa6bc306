package sqldb

import (
	"fmt"
	"regexp"
	"strings"
)

// An argument can lose its spelling before it is compared. In coalesce(cast(? as integer), 0) the
// text 007 has become 7, and comparing that result as text no longer tells the two apart. So each
// conversion of an argument gets a check that the converted value reads as it did before.

// cast is `value::type` or `cast(value as type)`, at p[start:end] of its phrase.
type cast struct {
	start, end    int
	value, target phrase
}

// harmlessTarget matches the types that keep a text's spelling, and those that hold no ids.
var harmlessTarget = regexp.MustCompile(`(?i)^(?:(?:\w+\.)?(?:(?:ci)?text|name|(?:var|n|bp)?char|character|binary|blob|bytea|` +
	`bool(?:ean)?|date(?:time)?|time(?:stamp)?(?:tz)?|interval|jsonb?)\b|.*\]$)`)

// castsArgument reports whether the cast may change how an argument is spelt.
func (c cast) castsArgument() bool {
	return c.value.isArgument() && !harmlessTarget.MatchString(c.target.String())
}

// lastCast returns the last cast at the phrase's own level that may change how an argument is spelt.
// In a chain such as $1::text::int, the last cast is the outermost.
func (p phrase) lastCast() (c cast, found bool) {
	for i := len(p) - 2; i >= 0; i-- {
		switch {
		case i > 0 && p[i].is("::"):
			start, end := p.valueStart(i), p.typeEnd(i+1)
			c = cast{start, end, p[start:i], p[i+1 : end]}
		case p[i].is("cast") && p[i+1].inner.index("as") > 0:
			inner := p[i+1].inner
			middle := inner.index("as")
			c = cast{i, i + 2, inner[:middle], inner[middle+1:]}
		default:
			continue
		}
		if c.castsArgument() {
			return c, true
		}
	}
	return cast{}, false
}

// valueStart returns where the value that ends before p[end] starts, with its function's name, qualifiers and casts.
func (p phrase) valueStart(end int) int {
	start := end - 1
	if start > 0 && p[start].isParentheses() && p[start-1].isIdentifier() && !p[start-1].is("between", "like", "ilike", "zone", "offset") {
		start--
	}
	if start > 1 && p[start-1].is("::", ".") {
		return p.valueStart(start - 1)
	}
	return start
}

// typeEnd returns where the name of the type that starts at p[start] ends.
func (p phrase) typeEnd(start int) int {
	end := start + 1
	for end < len(p) && (p[end].is(".", "precision") || p[end-1].is(".") || p[end].kind == group) {
		end++
	}
	return end
}

// numericFunctions are those of MySQL and SQLite that make a number of any text.
var numericFunctions = strings.Fields(`abs ceil ceiling floor round trunc truncate sign mod pow power sqrt exp
	ln log log2 log10 greatest least bin oct format`)

// spellingChecks returns a condition for each conversion of an argument inside a
// value. The condition is false if the conversion changed the argument's spelling.
func (r *rewriter) spellingChecks(p phrase) (checks []string) {
	if c, found := p.lastCast(); found {
		checks = r.spellingChecks(p[:c.start])
		checks = append(checks, r.sameSpelling(r.copy(p[c.start:c.end]), c.value))
		checks = append(checks, r.spellingChecks(c.value)...)
		return append(checks, r.spellingChecks(p[c.end:])...)
	}
	for i, n := range p {
		isCast := i+1 < len(p) && p[i+1].is("::", "as")
		if r.Dialect == Postgres && n.kind == placeholder && !isCast {
			// PostgreSQL gives a placeholder the type of what stands around it.
			checks = append(checks, r.sameSpelling(r.placeholder(n), phrase{n}))
		}
		if n.kind != group {
			continue
		}
		isNumeric := r.Dialect != Postgres && i > 0 && p[i-1].is(numericFunctions...)
		for _, operand := range n.inner.split() {
			if isNumeric && operand.isArgument() && !operand.isCast() {
				checks = append(checks, r.sameSpelling("("+r.copy(operand)+") + 0e0", operand))
			}
			checks = append(checks, r.spellingChecks(operand)...)
		}
	}
	return checks
}

// isCast reports whether a whole value is one cast that lastCast finds.
func (p phrase) isCast() bool {
	c, found := p.lastCast()
	return found && c.start == 0 && c.end == len(p)
}

// sameSpelling writes the check for one conversion. A null has no spelling to lose.
func (r *rewriter) sameSpelling(converted string, original phrase) string {
	return fmt.Sprintf("coalesce(%s = %s, true)", r.exactText(converted), r.text(original))
}

// strictCast writes a PostgreSQL cast that stands outside a comparison. If it would change the
// spelling it fails, as it does for any other text that its type cannot hold, and the lookup finds no rows.
func (r *rewriter) strictCast(c cast) string {
	// The pattern is for numeric, which keeps the zeros of 7.0 and yet finds it equal to 7.
	const misspelt = `cast(%[1]s as %[2]s)::text <> (%[1]s)::text or (%[1]s)::text ~ '^-?[0-9]+[.]0+$'`
	return fmt.Sprintf(" cast(case when "+misspelt+" then 'misspelt' else (%[1]s)::text end as %[2]s) ", r.descend(c.value), c.target)
}
