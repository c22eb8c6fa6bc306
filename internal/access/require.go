package access

import (
	"context"
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
)

// Requirement is an issuer's compiled `require`: what every one of its tokens
// must satisfy. The zero value demands nothing. It is safe for concurrent use.
type Requirement struct{ rule *expression }

// CompileRequirement compiles `require`, and reports a mistake with its line.
func CompileRequirement(source Expr) (Requirement, error) {
	if source.Source == "" {
		return Requirement{}, nil
	}
	env, err := newEnvironment(map[string]*cel.Type{claimsVariable: objectType}, func(string) string { return "`require` reads `claims` only" })
	if err != nil {
		return Requirement{}, err
	}
	rule, err := env.compile("require", source, &boolShape)
	return Requirement{rule}, err
}

// RequirementError is why claims do not satisfy `require`. Its message may be
// shown to a client, so it quotes neither the rule nor a claim.
type RequirementError struct {
	// Detail is for the operator: the rule, its line and its outcome.
	Detail string
}

func (*RequirementError) Error() string {
	return "the token's claims do not satisfy the issuer's rule (require)"
}

// Check returns a *RequirementError unless the rule is true of the claims.
func (r Requirement) Check(ctx context.Context, claims map[string]any) error {
	if r.rule == nil {
		return nil
	}
	variables, err := cel.NewActivation(map[string]any{claimsVariable: fromJSON(claims)})
	if err != nil {
		return err
	}
	value := r.rule.eval(ctx, variables)
	if value == types.True {
		return nil
	}
	outcome := "is false"
	if types.IsError(value) {
		outcome = fmt.Sprintf("is an error: %v", value)
	}
	return &RequirementError{Detail: fmt.Sprintf("%s: %s %s", r.rule.At, r.rule.Source, outcome)}
}
