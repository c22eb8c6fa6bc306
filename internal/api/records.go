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
	if err := call.Caller.admit(); err != nil {
		return nil, err
	}
	a.metrics.searches.Inc()
	q, _ := args.text("q")
	category, _ := args.text("category")
	response := a.records.Search(ctx, a.grant(ctx, call.Caller), q, category)

	for name, err := range response.Outcomes() {
		// A caller who hung up, as an omnibox does at each keystroke, is no outage.
		if err != nil && ctx.Err() == nil && !call.Caller.operator {
			a.metrics.categoryFailures.WithLabelValues(name).Inc()
			a.log.WarnContext(ctx, "category failed", "request_id", call.RequestID, "category", name, "error", err)
		}
	}
	if a.config.Audit {
		a.audit(ctx, call, response)
	}
	return response, nil
}

// audit logs who saw which records. The query is left out: it holds people's names.
func (a *API) audit(ctx context.Context, call Call, response *records.Response) {
	searched, ids := []string{}, []string{}
	for name, err := range response.Outcomes() {
		if err == nil {
			searched = append(searched, name)
		}
	}
	for result := range response.Results() {
		ids = append(ids, result.Category.Name+"/"+result.ID)
	}
	for result := range response.CloseMatches() {
		ids = append(ids, result.Category.Name+"/"+result.ID)
	}
	id := call.Caller.identity
	a.log.InfoContext(ctx, "audit", "request_id", call.RequestID, "issuer", id.Issuer, "subject", id.Subject,
		"categories", searched, "ids", ids)
}
