package mcptools

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// AllTools returns the tools for whatever is configured.
func (c Catalog) AllTools() []Tool {
	var tools []Tool
	if c.API.HasDocs() {
		tools = c.DocsTools()
	}
	if c.API.HasRecords() {
		tools = append(tools, c.getSearch())
	}
	return tools
}

// prettyPrinted changes only white space, whatever a record's metadata holds.
var prettyPrinted = json.JoinOptions(jsontext.WithIndent("  "),
	jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (c Catalog) getSearch() Tool {
	return Tool{
		needs: api.NeedsRecords,
		listing: &mcp.Tool{
			Name:        c.Prefix + "get_search",
			Title:       words("Search", c.Product, "records"),
			Description: describeSearch(c.Categories),
			InputSchema: object(properties{
				"q":        str("Search text. Trimmed; under 2 characters returns an empty result set. A missing or non-string value is treated as an empty query."),
				"category": str("Restrict to one category. A value outside this set is silently ignored and all permitted categories are searched."),
			}),
			Annotations: readOnly(false),
		},
		run: func(ctx context.Context, call api.Call, args wire.Args) (*mcp.CallToolResult, error) {
			buf := wire.NewBuffer()
			defer buf.Release()
			compact, err := wire.Search(ctx, c.API, call, args, buf.Bytes)
			if err != nil {
				return nil, err
			}
			buf.Bytes, err = jsontext.AppendFormat(compact, compact, prettyPrinted)
			if err != nil {
				return nil, err
			}
			return text(string(buf.Bytes[len(compact):])), nil
		},
	}
}

func describeSearch(categories []Category) string {
	var described []string
	for i := range categories {
		described = append(described, describeCategory(&categories[i]))
	}
	return fmt.Sprintf("GET /api/search — Searches, as the signed-in person, these categories in one call: %s. "+
		"Authorization is a filter here, not a gate: the caller's own permissions decide which categories are searched, "+
		"and a caller who may search none gets an empty result rather than an error. "+
		"The `searched` array tells \"no matches\" from \"you were not allowed to look\". "+
		"A query shorter than 2 characters returns an empty result, and an unrecognised `category` is ignored, "+
		"so every permitted category is searched; neither is an error. "+
		"A category whose source fails is left out of `searched` and listed in `failed`. "+
		"Results are ranked exact match, then prefix, then substring, ignoring case and accents, and capped at %d per category; "+
		"`more` lists the categories that had further matches. "+
		"`close_matches` holds records that match with the words in another order or with one typo.",
		strings.Join(described, "; "), records.Cap)
}

func describeCategory(c *Category) string {
	description := "`" + c.Name + "`"
	if fields := strings.Join(c.Searched, ", "); fields != "" {
		description += " (by " + fields + ")"
	}
	if c.Scoped {
		description += ", limited to those that the caller may see"
	}
	return description
}
