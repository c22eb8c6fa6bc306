package mcptools

import (
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type properties = map[string]*jsonschema.Schema

func object(fields properties, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: fields, Required: required}
}

func list(description string, items *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Description: description, Items: items}
}

func str(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description}
}

func integer(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: description}
}

// answerOrError is an output schema that admits failures too. Some clients
// check an error's structure against the schema, and throw where it does not fit.
func answerOrError(fields properties, required ...string) *jsonschema.Schema {
	fields["error"] = &jsonschema.Schema{Type: "object", Description: "Why the call failed, and what to do about it."}
	schema := object(fields)
	schema.AnyOf = []*jsonschema.Schema{{Required: required}, {Required: []string{"error"}}}
	return schema
}

func readOnly(openWorld bool) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: &openWorld}
}

// words joins the parts of a phrase, of which the product's name may be empty.
func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
