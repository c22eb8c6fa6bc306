package mcptools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
)

// ResearchTools returns the docs as search and fetch, under the names and in
// the shapes that ChatGPT's research asks for. A section's id is its URL.
func ResearchTools(a *api.API) []Tool { return []Tool{researchSearch(a), researchFetch(a)} }

type citation struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

type citations struct {
	Results []citation `json:"results"`
}

type document struct {
	citation
	Text     string `json:"text"`
	Metadata *cut   `json:"metadata,omitempty"`
}

type cut struct {
	Truncated bool `json:"truncated"`
}

func researchSearch(a *api.API) Tool {
	product := a.Config().Product
	return Tool{
		listing: &mcp.Tool{
			Name:        "search",
			Title:       words("Search", product, "documentation"),
			Description: words("Searches the published", product, "documentation and returns the matching sections, most relevant first."),
			InputSchema: object(properties{"query": queryArgument()}, "query"),
			OutputSchema: answerOrError(properties{
				"results": list("", object(properties{"id": str("What fetch takes."), "title": str(""), "url": str("")}, "id", "title", "url")),
			}, "results"),
			Annotations: readOnly(true),
		},
		run: runSearch(a, func(answer *api.DocsAnswer) (*mcp.CallToolResult, error) {
			found := citations{Results: make([]citation, len(answer.Results))}
			for i, result := range answer.Results {
				found.Results[i] = citation{ID: result.URL, Title: result.Title, URL: result.URL}
			}
			return structured(found)
		}),
	}
}

func researchFetch(a *api.API) Tool {
	product := a.Config().Product
	return Tool{
		listing: &mcp.Tool{
			Name:        "fetch",
			Title:       words("Read", product, "documentation"),
			Description: words("Returns the full text of a section or a page of the published", product, "documentation, as Markdown."),
			InputSchema: object(properties{"id": str("The id of a search result. Without its anchor it stands for the whole page.")}, "id"),
			OutputSchema: answerOrError(properties{
				"id": str(""), "title": str(""), "text": str(""), "url": str(""), "metadata": {Type: "object"},
			}, "id", "title", "text", "url"),
			Annotations: readOnly(true),
		},
		run: func(ctx context.Context, call api.Call, args api.Args) (*mcp.CallToolResult, error) {
			reading, err := a.FetchDocs(ctx, call, args)
			if err != nil {
				return nil, err
			}
			fetched := document{citation: citation{ID: reading.URL, Title: reading.Title, URL: reading.URL}, Text: reading.Markdown}
			if reading.Part < reading.Parts {
				fetched.Metadata = &cut{Truncated: true}
			}
			return structured(fetched)
		},
	}
}
