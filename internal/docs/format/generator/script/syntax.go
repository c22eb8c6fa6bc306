package script

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// member takes `owner.key` or `owner["key"]` apart.
func member(expr js.IExpr) (owner js.IExpr, key []byte, ok bool) {
	switch expr := expr.(type) {
	case *js.DotExpr:
		if name, isName := literal(expr.Y); isName {
			return expr.X, name.Data, true
		}
	case *js.IndexExpr:
		if name, isName := literal(expr.Y); isName && name.TokenType == js.StringToken {
			return expr.X, name.Data[1 : len(name.Data)-1], true
		}
	}
	return nil, nil, false
}

// literal accepts both of the forms in which the parser gives one.
func literal(expr js.IExpr) (js.LiteralExpr, bool) {
	if pointer, ok := expr.(*js.LiteralExpr); ok {
		return *pointer, true
	}
	value, ok := expr.(js.LiteralExpr)
	return value, ok
}

// dottedName returns a name such as "module.exports", or nothing for any other expression.
func dottedName(expr js.IExpr) string {
	if variable, ok := expr.(*js.Var); ok {
		return string(variable.Name())
	}
	if owner, key, ok := member(expr); ok {
		return dottedName(owner) + "." + string(key)
	}
	return ""
}

func literalText(literal js.LiteralExpr) string {
	if literal.TokenType == js.StringToken {
		return unquote(literal.Data)
	}
	return string(literal.Data)
}

func unquote(quoted []byte) string { return unescape(string(quoted[1 : len(quoted)-1])) }

// unescape reads the escapes that esbuild writes, which are Go's but for quotes.
func unescape(escaped string) string {
	var text strings.Builder
	for escaped != "" {
		r, _, rest, err := strconv.UnquoteChar(escaped, 0)
		if err != nil {
			r, rest = rune(escaped[1]), escaped[2:]
		}
		text.WriteRune(r)
		escaped = rest
	}
	return text.String()
}

func signature(expr js.IExpr) (parameters js.Params, body *js.BlockStmt, ok bool) {
	switch expr := expr.(type) {
	case *js.FuncDecl:
		return expr.Params, &expr.Body, true
	case *js.ArrowFunc:
		return expr.Params, &expr.Body, true
	case *js.MethodDecl:
		return expr.Params, &expr.Body, true
	default:
		return js.Params{}, nil, false
	}
}

// returns collects what a function's own return statements give.
type returns struct{ values []js.IExpr }

func (r *returns) Exit(js.INode) {}

func (r *returns) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		return nil
	case *js.ReturnStmt:
		if node.Value != nil {
			r.values = append(r.values, node.Value)
		}
		return nil
	}
	return r
}
