package livesql

import (
	"fmt"

	"github.com/dowser-search/dowser/internal/sqldb"
)

// The SQL in this file gives a column's values as package mapping reads them, so that both compare the same text.

func reference(column sqldb.Column) string { return "q." + sqldb.Postgres.Quote(column.Name) }

// values returns SQL for the text of a column's value. For an array or JSON, that is each value inside, and from lists them.
func values(column sqldb.Column) (text, from string) {
	switch name := reference(column); {
	case column.Type == sqldb.JSON:
		return "(v #>> '{}')", fmt.Sprintf(`jsonb_path_query(to_jsonb(%s), 'strict $.** ? (@.type() != "array" && @.type() != "object")') v`, name)
	case column.Array:
		return spelling(column, "v"), fmt.Sprintf("(select unnest(%s) v) items", name)
	default:
		return spelling(column, name), ""
	}
}

// spelling returns the text of one value of a column's type.
func spelling(column sqldb.Column, value string) string {
	switch column.TypeName {
	case "timestamp":
		return fmt.Sprintf("regexp_replace(%s::text, ' ', 'T')", value)
	case "timestamptz":
		return fmt.Sprintf(`regexp_replace((%s at time zone 'UTC')::text, ' (.*)', 'T\1Z')`, value)
	case "inet": // Its cast to text adds a netmask.
		return fmt.Sprintf("nullif(concat(%s), '')", value)
	}
	return value + "::text"
}

// anyValue returns SQL that is true if any of a column's values meets a condition.
func anyValue(column sqldb.Column, condition func(text string) string) string {
	text, from := values(column)
	if from == "" {
		return condition(text)
	}
	return fmt.Sprintf("exists (select from %s where %s)", from, condition(text))
}

// shown returns a column's text as a result shows it. A list's items are joined with commas.
func shown(column sqldb.Column) string {
	text, from := values(column)
	if from != "" {
		text = fmt.Sprintf("(select string_agg(nullif(%s, ''), ', ') from %s)", text, from)
	}
	return fmt.Sprintf(`(coalesce(%s, '') collate "C")`, text)
}

// hasFractions reports whether a column holds numbers that need not be whole.
func hasFractions(column sqldb.Column) bool {
	return column.TypeName == "numeric" || column.TypeName == "float4" || column.TypeName == "float8"
}

// checkRank refuses a column that PostgreSQL would not sort as a number or an instant.
func checkRank(column sqldb.Column) error {
	sorts := hasFractions(column) || column.Type == sqldb.Integer || column.Type == sqldb.Instant || column.Type == sqldb.LocalTime
	if sorts && !column.Array {
		return nil
	}
	typeName := column.TypeName
	if column.Array {
		typeName += "[]"
	}
	return fmt.Errorf("the column %q has the type %s, but `rank` needs a number, a date or a timestamp: "+
		"cast it in the query, as in `::numeric` or `::timestamptz`, or use `extract(epoch from ...)` for a time of day or an interval", column.Name, typeName)
}

// rank returns a value that sorts as a column that checkRank accepts. PostgreSQL would put NaN above all numbers.
func rank(column sqldb.Column) string {
	if hasFractions(column) {
		return fmt.Sprintf("nullif(%s, 'NaN')", reference(column))
	}
	return reference(column)
}
