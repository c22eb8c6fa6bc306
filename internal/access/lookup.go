package access

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// Lookup fetches the rows that a token does not carry.
type Lookup interface {
	// Rows returns the rows for the values of `args`, each a string, int64,
	// uint64, float64 or bool, and the time until which they may be used.
	Rows(ctx context.Context, id *Identity, args []any) (Rows, time.Time, error)
	// RowsIfFast is Rows for the docs. It fails rather than wait for a source that is slow or down.
	RowsIfFast(ctx context.Context, id *Identity, args []any) (Rows, time.Time, error)
	// ExpectColumns is called once, by Compile, with the columns that the rules read and never test with has().
	ExpectColumns(names []string)
	// ReportMissing is called when a rule has failed because the rows for these arguments lack a column.
	ReportMissing(id *Identity, args []any, column string)
}

// MissingColumnError names a column that a rule reads and the lookup's rows lack, as after a rename.
type MissingColumnError string

func (column MissingColumnError) Error() string {
	return fmt.Sprintf("a rule reads the column %q, which the lookup's rows lack", string(column))
}

// Rows is a lookup's answer, ready for rules to read. It may be shared.
type Rows struct {
	list  ref.Val
	count int
	// columns holds each name that any row has, even with a null value.
	columns map[string]bool
}

// NewRows prepares decoded JSON objects, with numbers as json.Number.
func NewRows(objects []any) Rows {
	rows := Rows{list: fromJSON(objects), count: len(objects), columns: map[string]bool{}}
	for _, object := range objects {
		members, _ := object.(map[string]any)
		for name := range members {
			rows.columns[name] = true
		}
	}
	return rows
}

// HasColumn reports whether any row has the column, even with a null value.
func (r Rows) HasColumn(name string) bool { return r.columns[name] }

// columnUse is the columns of a lookup's rows that an expression names.
type columnUse struct {
	// read has x for each m.x or m["x"], and tested has x for each has(m.x) or "x" in m.
	read, tested []string
}

// findColumns needs a checked expression, whose types say which values are rows
// however they were reached. The only other maps of that type are the claims and literals.
func findColumns(tree *ast.AST) (use columnUse) {
	add := func(names *[]string, object ast.Expr, member ref.Val) {
		name, isName := member.(types.String)
		isRow := tree.GetType(object.ID()).IsExactType(objectType) && object.AsIdent() != claimsVariable && object.Kind() != ast.MapKind
		if isName && isRow {
			*names = append(*names, string(name))
		}
	}
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		selection, call := e.AsSelect(), e.AsCall()
		switch {
		case e.Kind() == ast.SelectKind && selection.IsTestOnly():
			add(&use.tested, selection.Operand(), types.String(selection.FieldName()))
		case e.Kind() == ast.SelectKind:
			add(&use.read, selection.Operand(), types.String(selection.FieldName()))
		case call.FunctionName() == operators.In:
			add(&use.tested, call.Args()[1], call.Args()[0].AsLiteral())
		case call.FunctionName() == operators.Index:
			add(&use.read, call.Args()[0], call.Args()[1].AsLiteral())
		}
	}))
	return use
}

// requiredColumns returns the columns that some of the expressions read and none tests for. It skips nil ones.
func requiredColumns(expressions []*expression) []string {
	var read, tested []string
	for _, x := range expressions {
		if x != nil {
			read, tested = append(read, x.columns.read...), append(tested, x.columns.tested...)
		}
	}
	slices.Sort(read)
	return slices.DeleteFunc(slices.Compact(read), func(name string) bool { return slices.Contains(tested, name) })
}

// missingColumn returns the column whose absence from all the rows caused an expression's error, if
// that was the cause. A column that only some rows lack counts as null in those. CEL has no
// exported type for this error, so its text is the only way to tell.
func (x *expression) missingColumn(err *types.Err, rows Rows) (name string, missing bool) {
	name, missing = strings.CutPrefix(err.Error(), "no such key: ")
	return name, missing && slices.Contains(x.columns.read, name) && rows.count > 0 && !rows.HasColumn(name)
}
