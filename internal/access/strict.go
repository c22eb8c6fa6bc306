package access

import (
	"slices"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// strictComparisons makes `==`, `!=` and `in` errors between different types.
// Plain CEL calls such values unequal, so that `claims.status != "banned"`
// would let in a caller whose status is ["banned"].
func strictComparisons(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := node.(interpreter.InterpretableCall)
	if !ok || slices.ContainsFunc(call.Args(), isNullLiteral) {
		return node, nil
	}
	var compare func(args ...ref.Val) ref.Val
	switch call.Function() {
	case operators.Equals:
		compare = func(args ...ref.Val) ref.Val { return equal(args[0], args[1], types.True) }
	case operators.NotEquals:
		compare = func(args ...ref.Val) ref.Val { return equal(args[0], args[1], types.False) }
	case operators.In:
		compare = func(args ...ref.Val) ref.Val { return contains(args[1], args[0]) }
	default:
		return node, nil
	}
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), compare), nil
}

func isNullLiteral(node interpreter.InterpretableV2) bool {
	literal, ok := node.(interpreter.InterpretableConst)
	return ok && literal.Value() == types.NullValue
}

// equal computes a == b if want is true, and a != b if it is false.
func equal(a, b ref.Val, want types.Bool) ref.Val {
	if a.Type().TypeName() != b.Type().TypeName() && (!isNumber(a) || !isNumber(b)) {
		return types.NewErr("a value %s is compared with one %s", describe(a), describe(b))
	}
	return types.Bool(types.Equal(a, b) == want)
}

func isNumber(value ref.Val) bool {
	switch value.(type) {
	case types.Int, types.Uint, types.Double:
		return true
	}
	return false
}

// contains computes `in`. As with `||`, one item that matches outweighs the errors of the others.
func contains(collection, value ref.Val) ref.Val {
	switch collection := collection.(type) {
	case *textSet:
		return collection.Contains(value)
	case traits.Mapper:
		return collection.Contains(value)
	case traits.Lister:
		var result ref.Val = types.False
		size, _ := collection.Size().(types.Int)
		for i := range size {
			switch same := equal(value, collection.Get(i), types.True); {
			case same == types.True:
				return same
			case types.IsError(same):
				result = same
			}
		}
		return result
	}
	return wrongType(collection, "a list or a map after `in`")
}
