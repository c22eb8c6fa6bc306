package dowser

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/records"
)

// Query is a search of the records.
type Query struct {
	// Text is what to find. Under two characters, nothing is searched.
	Text string
	// Category, if it names one, is the only one to search.
	Category string
}

// Records is the answer to a Query. As JSON it is that of get_search.
type Records struct {
	// Results holds exact matches, then prefixes, then substrings, and at most ten from each category.
	Results []Record `json:"results"`
	// Searched lists the categories that the caller may search and that answered, and Failed those that did not.
	Searched []string `json:"searched"`
	Failed   []string `json:"failed,omitempty"`
	// More lists the categories that had further matches.
	More []string `json:"more,omitempty"`
	// CloseMatches match with a typo, or with their words in another order.
	CloseMatches []Record `json:"close_matches,omitempty"`
	// Causes says why each of Failed did. It is for your log, and not for the caller.
	Causes map[string]error `json:"-"`
}

// Record is one result.
type Record struct {
	ID string `json:"id"`
	// Metadata is a JSON object of the category's metadata columns.
	Metadata json.RawMessage `json:"metadata"`
	Subtitle string          `json:"subtitle"`
	Title    string          `json:"title"`
	// Type is the name of its category.
	Type string `json:"type"`
	URL  string `json:"url,omitempty"`
}

// Search finds the records that match and that the caller may see. A category
// whose source is down is no error: the answer lists it in Failed.
func (s *Service) Search(ctx context.Context, caller Caller, query Query) (found *Records, err error) {
	err = s.call(ctx, caller, api.NeedsRecords, func(ctx context.Context, call api.Call) error {
		response, err := s.app().API.Search(ctx, call, api.SearchRequest{Query: query.Text, Category: query.Category})
		if err != nil {
			return err
		}
		defer response.Release()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		found = recordsOf(response)
		return nil
	})
	return found, err
}

func recordsOf(response *records.Response) *Records {
	found := &Records{
		Results: copyRecords([]Record{}, response.Results()), CloseMatches: copyRecords(nil, response.CloseMatches()),
		Searched: []string{}, More: slices.Collect(response.More()),
	}
	for name, err := range response.Outcomes() {
		if err == nil {
			found.Searched = append(found.Searched, name)
			continue
		}
		if found.Causes == nil {
			found.Causes = map[string]error{}
		}
		found.Failed, found.Causes[name] = append(found.Failed, name), err
	}
	return found
}

// copyRecords copies the text too, since a result that pointed into an index would keep all of it in memory.
func copyRecords(copies []Record, results iter.Seq[records.Result]) []Record {
	for r := range results {
		copies = append(copies, Record{
			ID: strings.Clone(r.ID), Title: strings.Clone(r.Title), Subtitle: strings.Clone(r.Subtitle), URL: strings.Clone(r.URL()),
			Type: r.Category.Name, Metadata: json.RawMessage(cmp.Or(r.Metadata, "{}")),
		})
	}
	return copies
}
