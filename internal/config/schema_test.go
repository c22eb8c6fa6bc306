package config

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

const schemaFile = "../../dowser.schema.json"

var update = flag.Bool("update", false, "write "+schemaFile+" anew")

// The schema is derived from the types and their comments, so it cannot drift from what the loader reads.
func TestSchemaFollowsTheTypes(t *testing.T) {
	deriver := schemaDeriver{comments: fieldComments(t), defs: map[string]*jsonschema.Schema{
		"variable": {Type: "string", Pattern: `\$\{[A-Za-z_]\w*\}`},
		"text":     {Types: []string{"string", "number", "boolean"}},
	}}
	schema := deriver.object(reflect.TypeFor[Config]())
	schema.Schema, schema.Title, schema.Definitions = "http://json-schema.org/draft-07/schema#", "dowser.yaml", deriver.defs
	want, err := json.MarshalIndent(schema, "", "  ")
	if err == nil && *update {
		err = os.WriteFile(schemaFile, append(want, '\n'), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(schemaFile); err != nil || string(got) != string(want)+"\n" {
		t.Errorf("dowser.schema.json is out of date: run `go test ./internal/config -update` (%v)", err)
	}
}

// fieldComments returns the first paragraph of each field's comment, by Type.Field, without the field's name.
func fieldComments(t *testing.T) map[string]string {
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string]string{}
	subject := regexp.MustCompile(`^\w+ (is |are )?`)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var typeName string
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				typeName = spec.Name.Name
			} else if field, ok := node.(*ast.Field); ok && field.Doc != nil && len(field.Names) == 1 {
				paragraph, _, _ := strings.Cut(field.Doc.Text(), "\n\n")
				text := subject.ReplaceAllString(strings.Join(strings.Fields(paragraph), " "), "")
				comments[typeName+"."+field.Names[0].Name] = strings.ToUpper(text[:1]) + text[1:]
			}
		}
	}
	return comments
}

type schemaDeriver struct {
	comments map[string]string
	defs     map[string]*jsonschema.Schema
}

func ref(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/definitions/" + name} }

func anyOf(choices ...*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: choices}
}

func enum(words []string) *jsonschema.Schema {
	schema := new(jsonschema.Schema)
	for _, word := range words {
		schema.Enum = append(schema.Enum, word)
	}
	return anyOf(schema, ref("variable"))
}

func (d schemaDeriver) schema(t reflect.Type) *jsonschema.Schema {
	switch target := reflect.New(t).Interface().(type) {
	case *string, *Expr, *netip.Prefix:
		return ref("text")
	case *bool:
		return anyOf(&jsonschema.Schema{Type: "boolean"}, ref("variable"))
	case *int:
		return anyOf(&jsonschema.Schema{Type: "integer", Minimum: new(0.0)}, ref("variable"))
	case *float64:
		return anyOf(&jsonschema.Schema{Type: "number", Minimum: new(0.0)}, ref("variable"))
	case *time.Duration:
		return anyOf(&jsonschema.Schema{Type: "string", Pattern: `^([0-9.]+(ns|us|ms|s|m|h))+$`}, ref("variable"))
	case *any:
		return new(jsonschema.Schema)
	case union:
		return anyOf(append(enum(target.words()).AnyOf, d.object(t))...)
	case shorthand:
		return anyOf(ref("text"), d.object(t))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.schema(t.Elem())
	case reflect.Slice:
		return anyOf(&jsonschema.Schema{Type: "array", Items: d.schema(t.Elem())}, d.schema(t.Elem()))
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: d.schema(t.Elem())}
	}
	if _, begun := d.defs[t.Name()]; !begun {
		d.defs[t.Name()] = nil // A scope's node refers to itself.
		d.defs[t.Name()] = d.object(t)
	}
	return ref(t.Name())
}

func (d schemaDeriver) object(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: new(jsonschema.Schema)},
	}
	for key := range keysOf(t) {
		if key.name == "" {
			object.AdditionalProperties = d.schema(key.Type.Elem())
			continue
		}
		property := d.schema(key.Type)
		if words, ok := key.Tag.Lookup("oneof"); ok {
			property = enum(strings.Fields(words))
		} else if property.Ref != "" { // Draft 7 ignores whatever stands beside a reference.
			property = anyOf(property)
		}
		owner := t
		if len(key.Index) > 1 {
			owner = t.Field(key.Index[0]).Type
		}
		property.Description = d.comments[owner.Name()+"."+key.Name]
		if text, ok := key.Tag.Lookup("default"); ok {
			if property.Default = json.RawMessage(text); !json.Valid(property.Default) {
				property.Default = json.RawMessage(`"` + text + `"`)
			}
		}
		if key.Tag.Get("required") != "" {
			object.Required = append(object.Required, key.name)
		}
		object.Properties[key.name] = property
		object.PropertyOrder = append(object.PropertyOrder, key.name)
	}
	return object
}
