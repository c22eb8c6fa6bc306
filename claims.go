package dowser

import (
	jsonv1 "encoding/json"
	"fmt"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// encodeClaims gives rules the same types as a token would, and a copy of their own. It refuses
// what may not be the id that was meant: text that is not UTF-8, and a float that may have been rounded.
func encodeClaims(claims map[string]any) ([]byte, error) {
	return json.Marshal(claims, json.WithMarshalers(exactNumbers))
}

var exactNumbers = json.JoinMarshalers(
	json.MarshalFunc(func(n jsonv1.Number) ([]byte, error) { return []byte(n), nil }),
	json.MarshalToFunc(func(out *jsontext.Encoder, f float64) error { return writeFloat(out, f, 1<<53) }),
	json.MarshalToFunc(func(out *jsontext.Encoder, f float32) error { return writeFloat(out, float64(f), 1<<24) }),
)

// writeFloat takes the size from which the float's type cannot tell neighbouring integers apart.
func writeFloat(out *jsontext.Encoder, f, inexact float64) error {
	if math.IsNaN(f) || math.Abs(f) >= inexact {
		return fmt.Errorf("the float %v may have lost digits: decode claims with json.Decoder.UseNumber", f)
	}
	return out.WriteToken(jsontext.Float(f))
}
