package e2e

import (
	"slices"
	"testing"
)

// The requests, the calls and the answers are model-labelled. A model wrote the requests before it
// had seen any data, and then turned each into at most two calls with only tools/list to go by.
// Each truth is the records that would be a right answer, in plain SQL.
func TestEverydayRequestsToTheHelpDesk(t *testing.T) {
	t.Parallel()
	requests := decode[[]struct {
		Request, Truth, Unanswered string
		Answer                     []string
		Calls                      []struct {
			Tool      string
			Arguments arguments
		}
	}](t, readFromCheckout(t, "e2e/testdata/helpdesk-requests.json"))
	h := newHelpDesk(t)
	s, token, answered := h.serve(), h.signIn("ada"), 0
	for _, r := range requests {
		if r.Unanswered != "" || len(r.Calls) > 2 {
			continue
		}
		var shown []string
		for _, call := range r.Calls {
			text := textOf(t, s.callTool(token, call.Tool, call.Arguments))
			found := decode[answer](t, text)
			shown = slices.Concat(shown, ids(found.Results), ids(found.CloseMatches), ids([]result{decode[result](t, text)}))
		}
		truth := h.names(r.Truth)
		isWrong := func(name string) bool { return !slices.Contains(shown, name) || !slices.Contains(truth, name) }
		if slices.ContainsFunc(r.Answer, isWrong) || len(r.Answer) == 0 && len(truth) > 0 {
			t.Errorf("%s: the answer was %v, the calls show %v, and the truth is %v", r.Request, r.Answer, shown, truth)
			continue
		}
		answered++
	}
	if len(requests) != 20 || answered < 18 {
		t.Errorf("%d of %d requests are answered", answered, len(requests))
	}
}
