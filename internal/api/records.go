package api

import (
	"context"

	"github.com/dowser-search/dowser/internal/records"
)

// Search is get_search, with the arguments q and category. No value of either
// is an error. The caller may Release the response.
func (a *API) Search(ctx context.Context, call Call, args Args) (*records.Response, error) {
	if call.Caller.identity == nil {
		return nil, errForbidden
	}
	a.metrics.searches.Inc()
	q, _ := args.text("q")
	category, _ := args.text("category")
	grant, err := a.grant(ctx, call.Caller)
	if err != nil {
		return nil, err
	}
	response := a.records.Search(ctx, grant, q, category)

	for name, err := range response.Outcomes() {
		// A caller who hung up, as an omnibox does at each keystroke, is no outage. The terminal shows a failure itself.
		if err != nil && ctx.Err() == nil && call.Client.Channel != Terminal {
			a.metrics.categoryFailures.WithLabelValues(name).Inc()
			a.log.WarnContext(ctx, "category failed", "request_id", call.RequestID, "category", name, "error", err)
		}
	}
	if a.config.Audit {
		a.audit(ctx, call, response)
	}
	return response, nil
}
