package api

import (
	"context"

	"github.com/dowser-search/dowser/internal/records"
)

// SearchRequest is the arguments of get_search. No value of either is an error.
type SearchRequest struct {
	Query string
	// Category, if it names one, is the only one to search.
	Category string
}

// Search is get_search. The caller may Release the response, and need not.
func (a *API) Search(ctx context.Context, call Call, request SearchRequest) (*records.Response, error) {
	if call.Caller.identity == nil {
		return nil, forbidden(call)
	}
	a.options.Metrics.Called(GetSearch)
	grant, err := a.grant(ctx, call.Caller)
	if err != nil {
		return nil, err
	}
	response := a.options.Records.Search(ctx, grant, request.Query, request.Category)

	for name, err := range response.Outcomes() {
		// A caller who hung up, as an omnibox does at each keystroke, is no outage. The terminal shows a failure itself.
		if err != nil && ctx.Err() == nil && call.Client.Channel != Terminal {
			a.options.Metrics.CategoryFailed(name)
			a.options.Log.WarnContext(ctx, "category failed", "request_id", call.RequestID, "category", name, "error", err)
		}
	}
	if a.options.Audit {
		a.audit(ctx, call, response)
	}
	return response, nil
}
