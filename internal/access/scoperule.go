package access

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/types"
)

// scopeRule is a compiled ScopeRule.
type scopeRule struct {
	// name is the rule's place in the config, such as scope.all[1].
	name  string
	field string
	// to is nil but in a leaf, and unless where it was left out.
	to, unless *expression
	all, any   []*scopeRule
}

// isWhole reports whether the rule, and each one below it, has exactly one of the three forms.
func (r ScopeRule) isWhole() bool {
	below := slices.Concat(r.All, r.Any)
	if r.To.Source != "" {
		return r.Field != "" && len(below) == 0
	}
	return (len(r.All) == 0) != (len(r.Any) == 0) && !slices.ContainsFunc(below, func(r ScopeRule) bool { return !r.isWhole() })
}

func (c *compiler) scope(rules *environment, name string, opts ScopeRule) *scopeRule {
	list := func(key string, items []ScopeRule) (compiled []*scopeRule) {
		for i, item := range items {
			compiled = append(compiled, c.scope(rules, fmt.Sprintf("%s.%s[%d]", name, key, i), item))
		}
		return compiled
	}
	return &scopeRule{
		name: name, field: opts.Field,
		to:     c.compile(rules, name+".to", opts.To, &idsShape),
		unless: c.compile(rules, name+".unless", opts.Unless, &boolShape),
		all:    list("all", opts.All),
		any:    list("any", opts.Any),
	}
}

// appendExpressions appends those of the rule and of the rules below it. r may be nil.
func (r *scopeRule) appendExpressions(expressions []*expression) []*expression {
	if r == nil {
		return expressions
	}
	expressions = append(expressions, r.to, r.unless)
	for _, below := range slices.Concat(r.all, r.any) {
		expressions = below.appendExpressions(expressions)
	}
	return expressions
}

// scopeOf returns the rows for which a rule holds, and why.
//
// The logic has three values. A rule is unknown, and its reason a failure, where an outage or too many ids
// hide what it holds for. That spreads upward, until it meets a rule whose outcome is the same either way.
func (e *evaluation) scopeOf(r *scopeRule) (Scope, reason) {
	var unless outcome
	if r.unless != nil {
		unless = e.rule(r.unless)
	}
	if unless.value == types.True {
		return Scope{All: true}, exempt
	}
	var scope Scope
	var why reason
	switch {
	case r.all != nil:
		scope, why = e.combine(r.all, AllOf, Scope.holdsForNone)
	case r.any != nil:
		scope, why = e.combine(r.any, AnyOf, Scope.holdsForAll)
	default:
		scope, why = e.leaf(r)
	}
	if unless.fault && !scope.All {
		return Scope{}, outage
	}
	return scope, why
}

func (s Scope) holdsForNone() bool { return s.Empty() }
func (s Scope) holdsForAll() bool  { return s.All }

// combine joins the scopes of rules. The first one that settles the outcome stands for them all.
func (e *evaluation) combine(rules []*scopeRule, join func(...Scope) Scope, settles func(Scope) bool) (Scope, reason) {
	scopes, verdict := make([]Scope, 0, len(rules)), bounded
	for _, r := range rules {
		switch scope, why := e.scopeOf(r); {
		case why.isFailure():
			verdict = why
		case settles(scope):
			return scope, bounded
		default:
			scopes = append(scopes, scope)
		}
	}
	if verdict.isFailure() {
		return Scope{}, verdict
	}
	return join(scopes...), bounded
}

func (e *evaluation) leaf(r *scopeRule) (Scope, reason) {
	to := e.rule(r.to)
	switch ids := to.ids(); {
	case to.fault:
		return Scope{}, outage
	case len(ids) > MaxIDs:
		return Scope{}, tooManyIDs
	default:
		return Leaf(r.field, ids...), bounded
	}
}
