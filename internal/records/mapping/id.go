package mapping

import (
	"errors"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/tabular"
)

// maxExact is the first whole number that a float64 cannot tell from the next one.
const maxExact = 1 << 53

var errRounded = errors.New("holds a floating-point number that may have been rounded: save ids as integers or as text")

func recordID(v tabular.Value) (string, error) {
	switch {
	case v.Kind == tabular.Absent:
		return "", errors.New("is missing, and a record needs an id")
	case v.Text == "":
		return "", errors.New("is empty, and a record needs an id")
	case v.Kind >= tabular.Bool:
		return "", errors.New("must hold text or a number, as it is the id")
	}
	return displayText(v)
}

// idText returns text or a number as an id. The number 7.0 is the id 7, since a data
// frame writes that for a column with an empty cell. The text "7.0" stays as it is.
func idText(v tabular.Value) (string, error) {
	if len(v.Text) > MaxField {
		return "", errFieldSize
	}
	if v.Kind != tabular.Number {
		return v.Text, nil
	}
	if strings.ContainsAny(v.Text, "eE") {
		return "", errRounded
	}
	whole, fraction, hasPoint := strings.Cut(v.Text, ".")
	if !hasPoint || strings.Trim(fraction, "0") != "" {
		return v.Text, nil
	}
	if n, err := strconv.ParseInt(whole, 10, 64); err != nil || n >= maxExact || n <= -maxExact {
		return "", errRounded
	}
	return whole, nil
}
