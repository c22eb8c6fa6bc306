package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
)

func checkExpectation(ctx context.Context, a *app.App, e *config.Expectation, list *checklist) {
	if e.Docs != "" {
		list.add(fmt.Sprintf("%s: docs %q", e.At, e.Docs), "", expectDocs(ctx, a, e))
		return
	}
	note, err := expectRecords(ctx, a, e)
	list.add(fmt.Sprintf("%s: search %q", e.At, e.Search), note, err)
}

func expectDocs(ctx context.Context, a *app.App, e *config.Expectation) error {
	answer, err := service(a).SearchDocs(ctx, dowser.Caller{}, dowser.DocsQuery{Text: e.Docs})
	if err != nil {
		return uncheckedError{err}
	}
	var found []string
	for _, result := range answer.Results {
		found = append(found, result.URL)
	}
	// A page's URL stands for each of its sections.
	return compare(e.Finds, e.Never, found, func(named, link string) bool { return link == named || strings.HasPrefix(link, named+"#") })
}

func expectRecords(ctx context.Context, a *app.App, e *config.Expectation) (note string, err error) {
	if records.NewQuery(e.Search) == nil || utf8.RuneCountInString(e.Search) > records.MaxQuery {
		return "", uncheckedError{fmt.Errorf("a query that is under 2 or over %d characters searches nothing", records.MaxQuery)}
	}
	response, err := searchAsExpected(ctx, a, e)
	if err != nil {
		return "", uncheckedError{err}
	}
	var found []string
	for _, result := range slices.Concat(response.Results, response.CloseMatches) {
		found = append(found, result.Type+"/"+result.ID)
	}
	equal := func(named, id string) bool { return named == id }
	// A record that must never show is a failure whatever else went wrong.
	if err := unanswered(response, namesCategory(e.Finds, e.Never)); err != nil && compare(nil, e.Never, found, equal) == nil {
		return "", uncheckedError{err}
	}
	if slices.ContainsFunc(response.More, namesCategory(e.Never)) {
		note = "but only the first ten matches were seen: a longer query would prove more"
	}
	return note, errors.Join(compare(e.Finds, e.Never, found, equal), closedTo(response, e.Finds))
}

// closedTo explains a record that was not found because its category was not searched.
func closedTo(response *dowser.Records, finds []string) error {
	for _, record := range finds {
		category, _, _ := strings.Cut(record, "/")
		if !slices.Contains(response.Searched, category) && !slices.Contains(response.Failed, category) {
			return fmt.Errorf("this caller may not search %s: `dowser explain` says why", category)
		}
	}
	return nil
}

func searchAsExpected(ctx context.Context, a *app.App, e *config.Expectation) (*dowser.Records, error) {
	who := caller{token: e.Token}
	if e.Token == "" {
		claims, err := json.Marshal(e.Claims)
		if err != nil {
			return nil, err
		}
		who.claims = string(claims)
	}
	id, err := who.identity(ctx, a)
	if err != nil {
		return nil, err
	}
	return service(a).Search(ctx, callerOf(id), dowser.Query{Text: e.Search, Category: e.Category})
}

// namesCategory returns a test for whether any of the lists holds a record of a category.
func namesCategory(lists ...[]string) func(category string) bool {
	return func(category string) bool {
		return slices.ContainsFunc(slices.Concat(lists...), func(record string) bool { return strings.HasPrefix(record, category+"/") })
	}
}

func compare(finds, never, found []string, matches func(named, found string) bool) error {
	isFound := func(named string) bool {
		return slices.ContainsFunc(found, func(item string) bool { return matches(named, item) })
	}
	var errs []error
	for _, named := range never {
		if isFound(named) {
			errs = append(errs, fmt.Errorf("found %s, which it never should", named))
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(finds), isFound); len(missing) > 0 {
		errs = append(errs, fmt.Errorf("did not find %s among [%s]", strings.Join(missing, ", "), strings.Join(found, ", ")))
	}
	return errors.Join(errs...)
}
