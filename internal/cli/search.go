package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner"
)

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search the records once, as a given caller",
		Long: `Search the records as the bearer of a token, or as someone with the given
claims. If a permitted category does not answer, the others are still printed,
and the exit code is 1.`,
		Example: `  dowser search --claims '{"sub": "u1", "org_ids": ["a"]}' sam
  DOWSER_TOKEN=eyJ... dowser search --json --category users sam`,
		Args:              needsQuery,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	setup, who := setup{file: configFlag(cmd)}, callerFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the JSON that get_search returns")
	category := cmd.Flags().String("category", "", "search only the category with this `name`")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		ctx := cmd.Context()
		a, err := setup.open(who.uses()|config.Records, newWarner(cmd))
		if err != nil {
			return err
		}
		defer a.Close()
		if !a.API.HasRecords() {
			return errors.New("no categories are configured: `dowser docs` searches the documentation")
		}
		id, err := who.identity(ctx, a)
		if err != nil {
			return err
		}
		load(ctx, sourcesFor(ctx, a, id, *category)) // A source that fails shows in the response.
		response, err := searchAs(ctx, a, id, strings.Join(words, " "), *category)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), response.AppendJSON(nil))
		} else {
			err = printResponse(cmd.OutOrStdout(), response)
		}
		return errors.Join(err, unanswered(a, response, func(string) bool { return true }))
	}
	return cmd
}

// sourcesFor returns the sources that one search needs to have loaded.
func sourcesFor(ctx context.Context, a *app.App, id *access.Identity, category string) (needed []*runner.Monitor) {
	only := slices.IndexFunc(a.CategorySources, func(s *runner.Monitor) bool { return s.Name == category })
	grant := a.Policy.Grant(ctx, id)
	for i, source := range a.CategorySources {
		if grant.For(source.Name).Allowed && a.Config.Categories[i].HTTP == nil && (only < 0 || only == i) {
			needed = append(needed, source)
		}
	}
	return needed
}

func searchAs(ctx context.Context, a *app.App, id *access.Identity, q, category string) (*records.Response, error) {
	return a.API.Search(ctx, api.TerminalCall(id), api.QueryArgs(url.Values{"q": {q}, "category": {category}}.Encode()))
}

// unanswered says why each of the categories that matter failed, if any did.
func unanswered(a *app.App, response *records.Response, matters func(category string) bool) error {
	var errs []error
	for name, err := range response.Outcomes() {
		if err == nil || !matters(name) {
			continue
		}
		// The response knows only that a source is not loaded; the source knows why.
		for _, source := range a.CategorySources {
			if status := source.Status(); status.Name == name && status.Failing() {
				err = status.Outage.Err
			}
		}
		errs = append(errs, fmt.Errorf("%s did not answer: %w", name, err))
	}
	return errors.Join(errs...)
}

func printResponse(out io.Writer, response *records.Response) error {
	var searched []string
	permitted := false
	for name, err := range response.Outcomes() {
		permitted = true
		if err == nil {
			searched = append(searched, name)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	found := printResults(table, "", response.Results()) + printResults(table, "Close matches:\n", response.CloseMatches())
	switch more := slices.Collect(response.More()); {
	case !permitted:
		fmt.Fprintln(table, "Nothing was searched: the query is under 2 characters, or the caller may search no category (see `dowser explain`).")
	case found == 0 && len(searched) > 0:
		fmt.Fprintf(table, "No matches in %s.\n", strings.Join(searched, ", "))
	case len(more) > 0:
		fmt.Fprintf(table, "There are more matches in %s.\n", strings.Join(more, ", "))
	}
	return table.Flush()
}

// printResults prints a row for each result, with the heading before the first, and counts them.
func printResults(table io.Writer, heading string, results iter.Seq[records.Result]) (count int) {
	for r := range results {
		cells := []string{r.Category.Name + "/" + r.ID, r.Title, r.Subtitle, r.URL()}
		for i, cell := range cells {
			cells[i] = printable(cell)
		}
		fmt.Fprintf(table, "%s%s\n", heading, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
		heading = ""
		count++
	}
	return count
}
