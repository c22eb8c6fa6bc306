package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types/ref"

	"github.com/dowser-search/dowser/internal/config"
)

// Lookup fetches the rows that a token does not carry.
type Lookup interface {
	// Rows answers for the evaluated `args`, each a string, int64, uint64,
	// float64 or bool, and says until when the answer may be used.
	Rows(ctx context.Context, id *Identity, args []any) (Rows, time.Time, error)
	// RowsIfPrompt is Rows for the docs: it fails rather than wait for a source that is slow or down.
	RowsIfPrompt(ctx context.Context, id *Identity, args []any) (Rows, time.Time, error)
}

// Rows is a lookup's answer, ready for rules to read. It may be shared.
type Rows struct{ list ref.Val }

// NewRows prepares decoded JSON objects, with numbers as json.Number.
func NewRows(objects []any) Rows { return Rows{fromJSON(objects)} }

// Policy is the compiled `caller`, `allow` and `scope` of a config. It is safe for concurrent use.
type Policy struct {
	product    string
	callers    map[string]*caller // by issuer
	categories []category
	log        *slog.Logger
}

// caller is how one issuer's claims are read.
type caller struct {
	keys   []*expression // sorted by name
	lookup Lookup        // nil where there is none
	args   []*expression
}

// category is one category's rules. to is nil where no field draws the boundary, and unless may be.
type category struct {
	name              string
	issuers           []string
	allow, to, unless *expression
}

// The keys of `caller` whose shape is fixed.
const (
	storeIDKey   = callerPrefix + "store_id"
	storeNameKey = callerPrefix + "store_name"
)

var keyShapes = map[string]*shape{
	callerPrefix + "permissions": &wordsShape,
	callerPrefix + "orgs":        &idsShape,
	callerPrefix + "staff":       &boolShape,
	storeIDKey:                   &idShape,
	storeNameKey:                 &stringShape,
}

var (
	claimsType = cel.MapType(cel.StringType, cel.DynType)
	rowsType   = cel.ListType(claimsType)
)

// Compile checks every expression, and reports each mistake with its line.
// lookups holds, by issuer, the source of each `caller.lookup`.
func Compile(cfg *config.Config, lookups map[string]Lookup, log *slog.Logger) (*Policy, error) {
	p := &Policy{product: cmp.Or(cfg.Product, "Dowser"), callers: map[string]*caller{}, log: log}
	c := compiler{facts: map[string]*cel.Type{}}
	for _, issuer := range cfg.Auth {
		p.callers[issuer.Issuer] = c.caller(issuer.Caller, lookups[issuer.Issuer])
	}
	if len(c.problems) > 0 {
		// Rules that read a broken key would only add confusion.
		return nil, errors.Join(c.problems...)
	}
	rules := c.language(c.facts, c.ruleMisuse)
	for i := range cfg.Categories {
		p.categories = append(p.categories, c.category(rules, &cfg.Categories[i]))
	}
	if len(c.problems) > 0 {
		return nil, errors.Join(c.problems...)
	}
	return p, nil
}

// compiler gathers problems, so that one run reports many.
type compiler struct {
	// facts is what rules may read: what any issuer's `caller` defines.
	facts    map[string]*cel.Type
	problems []error
}

func (c *compiler) language(variables map[string]*cel.Type, misuse func(string) string) *language {
	l, err := newLanguage(variables, misuse)
	if err != nil {
		c.problems = append(c.problems, err)
		return nil
	}
	return l
}

// compile returns nil for an expression that was left out, or is wrong.
func (c *compiler) compile(l *language, name string, source config.Expr, want *shape) *expression {
	if l == nil || source.Source == "" {
		return nil
	}
	x, err := l.compile(name, source, want)
	if err != nil {
		c.problems = append(c.problems, err)
	}
	return x
}

func (c *compiler) caller(cfg *config.Caller, lookup Lookup) *caller {
	compiled := &caller{lookup: lookup}
	variables := map[string]*cel.Type{claimsVariable: claimsType}
	if cfg.Lookup != nil {
		args := c.language(maps.Clone(variables), func(string) string { return "a lookup's args read `claims` only" })
		for i, arg := range cfg.Lookup.Args {
			compiled.args = append(compiled.args, c.compile(args, fmt.Sprintf("lookup.args[%d]", i), arg, &argShape))
		}
		variables[lookupVariable], c.facts[lookupVariable] = rowsType, rowsType
	}
	keys := c.language(variables, callerMisuse)
	for _, key := range slices.Sorted(maps.Keys(cfg.Keys)) {
		name := callerPrefix + key
		x := c.compile(keys, name, cfg.Keys[key], keyShapes[name])
		if x == nil {
			continue
		}
		if other := c.facts[name]; other != nil && !other.IsExactType(x.shape.gives) {
			c.problems = append(c.problems, fmt.Errorf("%s: %s: this is of type %s, but of type %s for another issuer", x.At, name, x.shape.gives, other))
		}
		c.facts[name] = x.shape.gives
		compiled.keys = append(compiled.keys, x)
	}
	return compiled
}

func (c *compiler) category(rules *language, cfg *config.Category) category {
	compiled := category{name: cfg.Name, issuers: cfg.Issuers, allow: c.compile(rules, "allow", cfg.Allow, &boolShape)}
	if cfg.Scope.Kind == config.ScopeField {
		compiled.to = c.compile(rules, "scope.to", cfg.Scope.To, &idsShape)
		compiled.unless = c.compile(rules, "scope.unless", cfg.Scope.Unless, &boolShape)
	}
	// Validation refuses these already. Here, a missing `to` would mean no boundary.
	if cfg.Allow.Source == "" || cfg.Scope.Kind == 0 || cfg.Scope.Kind == config.ScopeField && cfg.Scope.To.Source == "" {
		c.problems = append(c.problems, fmt.Errorf("category %s needs both `allow` and a whole `scope`", cfg.Name))
	}
	return compiled
}

const noLookup = "`lookup` is read, but there is no `caller.lookup`"

func callerMisuse(name string) string {
	if name == lookupVariable {
		return noLookup
	}
	return "the keys of `caller` read `claims` and `lookup`, not each other"
}

func (c *compiler) ruleMisuse(name string) string {
	switch name {
	case claimsVariable:
		return "rules cannot read `claims`: name the claim under `caller`, and read that key here"
	case lookupVariable:
		return noLookup
	}
	defined := slices.DeleteFunc(slices.Sorted(maps.Keys(c.facts)), func(name string) bool { return name == lookupVariable })
	return fmt.Sprintf("%s is not defined under `caller`, which has %s", name, cmp.Or(strings.Join(defined, ", "), "no keys"))
}
