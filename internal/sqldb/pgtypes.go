package sqldb

import (
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dowser-search/dowser/internal/tabular"
)

// pgType says how to read one of PostgreSQL's types from its text form.
type pgType struct {
	name    string
	kind    Type
	array   bool
	convert convert
	// isCanonical reports whether a text is how PostgreSQL writes a value of this type. It is nil where that is not known.
	isCanonical func(text string) bool
}

var pgTypes = map[uint32]pgType{
	pgtype.TextOID:        {name: "text", convert: asText, isCanonical: anyText},
	pgtype.NameOID:        {name: "name", convert: asText, isCanonical: anyText},
	pgtype.VarcharOID:     {name: "varchar", convert: asText, isCanonical: anyText},
	pgtype.BPCharOID:      {name: "bpchar", convert: asPadded, isCanonical: isUnpadded},
	pgtype.BoolOID:        {name: "bool", convert: asBool, isCanonical: anyText},
	pgtype.Int2OID:        {name: "int2", kind: Integer, convert: asInteger, isCanonical: IsInteger},
	pgtype.Int4OID:        {name: "int4", kind: Integer, convert: asInteger, isCanonical: IsInteger},
	pgtype.Int8OID:        {name: "int8", kind: Integer, convert: asInteger, isCanonical: IsInteger},
	pgtype.NumericOID:     {name: "numeric", convert: tabular.FromNumber, isCanonical: IsInteger},
	pgtype.Float4OID:      {name: "float4", convert: tabular.FromNumber},
	pgtype.Float8OID:      {name: "float8", convert: tabular.FromNumber},
	pgtype.UUIDOID:        {name: "uuid", kind: UUID, convert: asText, isCanonical: IsUUID},
	pgtype.JSONOID:        {name: "json", kind: JSON, convert: tabular.FromJSON, isCanonical: anyText},
	pgtype.JSONBOID:       {name: "jsonb", kind: JSON, convert: tabular.FromJSON, isCanonical: anyText},
	pgtype.DateOID:        {name: "date", kind: LocalTime, convert: asText, isCanonical: anyText},
	pgtype.TimestampOID:   {name: "timestamp", kind: LocalTime, convert: asLocalTime, isCanonical: anyText},
	pgtype.TimestamptzOID: {name: "timestamptz", kind: Instant, convert: asInstant, isCanonical: anyText},
}

func anyText(string) bool { return true }

func isUnpadded(text string) bool { return !strings.HasSuffix(text, " ") }

// IsInteger accepts only the spelling that PostgreSQL itself writes: 007 is not 7.
func IsInteger(text string) bool {
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == text
}

// IsUUID accepts only the spelling that PostgreSQL itself writes, in lower case and with hyphens.
func IsUUID(text string) bool {
	parsed, err := uuid.Parse(text)
	return err == nil && parsed.String() == text
}

func asInteger(text string) tabular.Value { return tabular.Value{Kind: tabular.Number, Text: text} }

// asPadded drops the spaces that fill a char(n), as PostgreSQL does when it compares one.
func asPadded(text string) tabular.Value { return asText(strings.TrimRight(text, " ")) }

// asInstant writes a time in UTC, whatever the session's zone. Infinity stays as it is.
func asInstant(text string) tabular.Value {
	for _, layout := range [...]string{time.DateTime + "-07", time.DateTime + "-07:00", time.DateTime + "-07:00:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			return asText(t.UTC().Format(time.RFC3339Nano))
		}
	}
	return asText(text)
}

func (t pgType) arrayOf() pgType {
	return pgType{name: t.name, kind: t.kind, array: true, convert: func(text string) tabular.Value { return parseArray(text, t.convert) }}
}

// parseArray turns an array such as {{1,NULL},{"a b",c}} into a JSON list. It is
// ours because pgx's parser needs the type in its registry and allocates for each element.
func parseArray(text string, element convert) tabular.Value {
	rest := text
	if strings.HasPrefix(rest, "[") { // bounds other than 1 come first: [0:1]={a,b}
		_, rest, _ = strings.Cut(rest, "=")
	}
	if !strings.HasPrefix(rest, "{") {
		return asText(text)
	}
	var scratch [128]byte
	list := scratch[:0]
	for rest != "" {
		if at := strings.IndexByte("{},", rest[0]); at >= 0 {
			list, rest = append(list, "[],"[at]), rest[1:]
			continue
		}
		var value tabular.Value
		value, rest = cutElement(rest, element)
		list = value.AppendJSON(list)
	}
	return tabular.Value{Kind: tabular.List, Text: string(list)}
}

var arrayUnescapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

func cutElement(text string, element convert) (value tabular.Value, rest string) {
	if text[0] != '"' {
		end := strings.IndexAny(text, ",}")
		if end < 0 {
			end = len(text)
		}
		if text[:end] == "NULL" {
			return asNull(""), text[end:]
		}
		return element(text[:end]), text[end:]
	}
	end := 1
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	end = min(end, len(text))
	return element(arrayUnescapes.Replace(text[1:end])), text[min(end+1, len(text)):]
}
