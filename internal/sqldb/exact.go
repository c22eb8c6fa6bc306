package sqldb

import (
	"fmt"
	"slices"
	"strings"
)

// Databases compare loosely. MySQL finds the number 7 equal to the text 7f3a, and sam to sám.
// PostgreSQL and SQLite find 7 equal to 007. A lookup that did so would give one person the rows
// of another. So each comparison with an argument gets a second one, of both sides as exact text:
//
//	user_id = ?   becomes   (user_id = ? and cast(user_id as text) collate binary = cast(? as text))
//
// The first half stays as it was written, so that an index still serves.

// rewriter makes a query's comparisons exact.
type rewriter struct {
	*Dialect
	// args has, for each placeholder that was written, the lookup's argument that fills it.
	args []int
	// uncompared lists the arguments that stand outside any comparison, as in orgs_of($1).
	uncompared []int
	err        error
}

// rewrite returns the SQL of a phrase.
func (r *rewriter) rewrite(p phrase, outermost bool) string {
	var b strings.Builder
	inResult := false
	for _, t := range r.terms(p) {
		if t.lead.index("select", "from") >= 0 {
			inResult = outermost && t.lead.index("from") < 0
		}
		b.WriteString(r.copy(t.lead))
		if !t.body.holdsArgument() || inResult && t.body.isArgument() {
			b.WriteString(r.copy(t.body))
		} else {
			b.WriteString(r.term(t.body))
		}
	}
	return b.String()
}

func (r *rewriter) term(body phrase) string {
	c := comparisonIn(body)
	involved := c.left.isArgument() || c.right.isArgument() || slices.ContainsFunc(slices.Concat(c.left.items(), c.right.items()), phrase.isArgument)
	switch {
	case c.relation == pattern && (c.left.isArgument() || c.right.holdsArgument()):
		r.refuse(body, "matches an argument by a pattern")
	case !involved:
	case c.relation == ordered, c.relation == equal && len(c.right) == 1 && c.right[0].is("null", "true", "false"):
		return r.compared(body, c)
	default:
		if exact := r.exactly(c); exact != nil {
			format := " (%s and (%s)) "
			if c.negated {
				format = " (%s or not (%s)) "
			}
			return fmt.Sprintf(format, r.compared(body, c), exact())
		}
	}
	return r.descend(body)
}

// compared writes a comparison unchanged, except that any comparisons nested in its sides are made exact.
func (r *rewriter) compared(body phrase, c comparison) string {
	return r.side(c.left) + r.copy(body[len(c.left):len(body)-len(c.right)]) + r.side(c.right)
}

func (r *rewriter) side(p phrase) string {
	if p.isArgument() {
		return r.copy(p)
	}
	if items := p.items(); len(items) > 1 {
		return " (" + strings.Join(writeEach(items, r.side), ",") + p[0].closing
	}
	return r.descend(p)
}

// descend looks for comparisons inside a term that is not itself one with an argument.
func (r *rewriter) descend(body phrase) string {
	if r.Dialect == MySQL && comparesJSON(body) {
		return r.copy(body)
	}
	if c, found := body.lastCast(); found && r.Dialect == Postgres {
		return r.descend(body[:c.start]) + r.strictCast(c) + r.descend(body[c.end:])
	}
	var b strings.Builder
	for _, n := range body {
		if n.kind == group && (r.Dialect == Postgres || !n.inner.isArgument()) {
			b.WriteString(n.space + n.text + r.rewrite(n.inner, false) + n.closing)
			continue
		}
		b.WriteString(phrase{n}.render(func(n node) string {
			if r.Dialect != Postgres { // There, the argument's type says how it will be compared.
				r.refuse(body, "uses an argument outside a plain comparison")
			}
			r.uncompared = append(r.uncompared, n.arg)
			return r.placeholder(n)
		}))
	}
	return b.String()
}

// comparesJSON recognizes MySQL's searches for an argument in JSON, which are exact.
func comparesJSON(body phrase) bool {
	if at := body.index("member"); at > 0 {
		return body[:at].isArgument() && !body[at:].holdsArgument()
	}
	return len(body) > 1 && body[0].is("json_contains", "json_overlaps") && !body[2:].holdsArgument() &&
		!slices.ContainsFunc(body[1].inner.split(), func(p phrase) bool { return p.holdsArgument() && !p.isArgument() })
}

func (r *rewriter) refuse(body phrase, what string) {
	if r.err == nil {
		r.err = fmt.Errorf("the query %s, in `%s`, which could match another person's rows: compare it with a column, as in `user_id = %s`",
			what, body, r.Param(1))
	}
}

// exactly returns a function that writes the exact form of a comparison, or nil if it has none.
// The writing is left for later because MySQL's placeholders must be counted in the order of the text.
func (r *rewriter) exactly(c comparison) func() string {
	if c.relation == equal {
		return func() string { return r.sameRow(c.left, c.right) }
	}
	if column, rest := c.right.selected(); column != nil {
		return func() string {
			return r.withChecks(fmt.Sprintf("%s in (select %s %s)", r.text(c.left), r.text(column), r.rewrite(rest, false)), c.left)
		}
	}
	items := c.right.items()
	switch {
	case items == nil:
		return nil
	case c.ofArray && r.Dialect == Postgres:
		return func() string {
			return r.withChecks(fmt.Sprintf("%s = any((%s)::text[])", r.text(c.left), r.value(items[0])), c.left, items[0])
		}
	}
	return func() string {
		return strings.Join(writeEach(items, func(item phrase) string { return r.sameRow(c.left, item) }), " or ")
	}
}

// sameRow compares two values, or two rows such as (issuer, subject).
func (r *rewriter) sameRow(a, b phrase) string {
	as, bs := a.items(), b.items()
	if len(as) < 2 || len(as) != len(bs) {
		return r.withChecks(r.same(a, b), a, b)
	}
	pairs := make([]string, len(as))
	for i := range as {
		pairs[i] = r.withChecks(r.same(as[i], bs[i]), as[i], bs[i])
	}
	return strings.Join(pairs, " and ")
}

// withChecks adds the spelling checks of a condition's sides to it. A side that is a lone argument
// needs none, since value has taken off its casts.
func (r *rewriter) withChecks(condition string, sides ...phrase) string {
	conditions := []string{condition}
	for _, side := range sides {
		if bare := side.bare(); side.isArgument() && len(bare) > 1 {
			conditions = append(conditions, r.spellingChecks(bare)...)
		}
	}
	return strings.Join(conditions, " and ")
}

func (r *rewriter) same(a, b phrase) string {
	if r.Dialect != MySQL {
		return r.text(a) + " = " + r.text(b)
	}
	if a.isArgument() {
		a, b = b, a
	}
	// Bytes that are no text compare as they are, and a string of JSON has quotes when it is read as text.
	return fmt.Sprintf(`(cast(%s as binary) = cast(%s as binary) or %s in (%s, concat('"', %s, '"')))`,
		r.value(a), r.value(b), r.text(a), r.text(b), r.text(b))
}

// text writes a value, without its casts, as text that equals only the same characters.
func (r *rewriter) text(p phrase) string { return r.exactText(r.value(p)) }

func (r *rewriter) exactText(sql string) string {
	switch r.Dialect {
	case Postgres:
		return fmt.Sprintf(`(%s)::text collate "C"`, sql)
	case MySQL:
		return fmt.Sprintf("cast(convert(%s using utf8mb4) as binary)", sql)
	}
	// SQLite writes a whole number in a REAL column as 7.0, which Dowser reads as 7.
	return fmt.Sprintf("cast(iif(typeof(%s) = 'real' and %[1]s = cast(%[1]s as integer), cast(%[1]s as integer), %[1]s) as text) collate binary", sql)
}

// value writes one side of a comparison without its casts.
func (r *rewriter) value(p phrase) string {
	p = p.bare()
	if r.Dialect == Postgres && len(p) == 1 && p[0].kind == placeholder {
		// The argument's own placeholder takes the column's type, and so has lost its spelling.
		r.args = append(r.args, p[0].arg)
		return r.Param(len(r.args))
	}
	if r.Dialect == MySQL && !p.isArgument() {
		// Given `n = ?`, MySQL's optimizer concludes that the cast of n equals the
		// cast of the argument, and drops our test. It does not look into a subquery with a FROM.
		return "(select " + r.side(p) + " from (select 1) dowser_one)"
	}
	return "(" + r.side(p) + ")"
}

func (r *rewriter) copy(p phrase) string { return p.render(r.placeholder) }

func (r *rewriter) placeholder(n node) string {
	switch r.Dialect {
	case Postgres:
		return r.Param(n.arg + 1)
	case SQLite:
		return fmt.Sprint("?", n.arg+1)
	}
	r.args = append(r.args, n.arg)
	return "?"
}

func writeEach(items []phrase, write func(phrase) string) []string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}
