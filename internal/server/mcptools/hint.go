package mcptools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// maxHinted is the most unknown arguments that a hint names.
const maxHinted = 5

// hint tells a model, in one sentence, what get_search ignored of its call. It is empty where that was nothing.
func (c Catalog) hint(input *jsonschema.Schema, args wire.Args) string {
	if args.NotObject() {
		return "Nothing was searched, because `arguments` must be a JSON object, with the words to find in `q`."
	}
	var unknown, clauses []string
	for name := range args.Names() {
		if input.Properties[name] == nil {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		clauses = append(clauses, unknownArguments(input, unknown))
	}
	category, isText := args.Text("category")
	if !isText || category != "" && !slices.ContainsFunc(c.Categories, func(c Category) bool { return c.Name == category }) {
		var names []string
		for _, c := range c.Categories {
			names = append(names, c.Name)
		}
		clauses = append(clauses, "`category`, as it is not one of "+asCode(names))
	}
	if q, _ := args.Text("q"); clauses == nil && slices.Contains(slices.Collect(args.Names()), "filter") && records.NewQuery(q) == nil {
		return "Nothing was searched, because `q` needs two characters or more even with a filter."
	}
	if clauses == nil {
		return ""
	}
	return "The search ignored " + strings.Join(clauses, "; it also ignored ") + "."
}

func unknownArguments(input *jsonschema.Schema, unknown []string) string {
	slices.Sort(unknown)
	clause := fmt.Sprintf("%s%s, as its only arguments are %s", asCode(unknown[:min(len(unknown), maxHinted)]),
		when(len(unknown) > maxHinted, " and others"), asCode(slices.Sorted(maps.Keys(input.Properties))))
	clause += " (the words to find go in `q`"
	if filter := input.Properties["filter"]; filter != nil {
		misplaced := slices.DeleteFunc(unknown, func(name string) bool { return filter.Properties[name] == nil })
		clause += when(len(misplaced) > 0, ", and", asCode(misplaced), "inside `filter`")
	}
	return clause + ")"
}

func asCode(names []string) string {
	marked := make([]string, len(names))
	for i, name := range names {
		marked[i] = fmt.Sprintf("`%.100s`", name)
	}
	return strings.Join(marked, ", ")
}
