package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/records"
)

// recordFlag is the value of --record. An id may hold slashes, and a category's name may not.
type recordFlag struct{ category, id string }

func (*recordFlag) Type() string { return "TYPE/ID" }

func (f *recordFlag) String() string {
	if f.id == "" {
		return ""
	}
	return f.category + "/" + f.id
}

func (f *recordFlag) Set(text string) error {
	f.category, f.id, _ = strings.Cut(text, "/")
	if f.id == "" {
		return errors.New("write it as a category, a slash and an id, such as users/17")
	}
	return nil
}

// recordVerdict says whether a caller may see a record, and why.
type recordVerdict struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Visible bool   `json:"visible"`
	// Failed is set where an outage leaves that unknown.
	Failed bool   `json:"failed,omitempty"`
	Reason string `json:"reason"`
	// Rows has the best first. It is empty where the scope's leaves had no say.
	Rows []rowVerdict `json:"rows,omitempty"`
}

type rowVerdict struct {
	Title     string           `json:"title"`
	Visible   bool             `json:"visible"`
	DecidedBy []access.Finding `json:"decided_by"`
}

// addRecord narrows the explanation to one record.
func (e *explanation) addRecord(ctx context.Context, a *app.App, id *access.Identity, record recordFlag) error {
	at := slices.IndexFunc(e.Categories, func(v access.Verdict) bool { return v.Name == record.category })
	if at < 0 {
		return fmt.Errorf("there is no record %s: no category has the name %s", &record, record.category)
	}
	if a.Config.Categories[at].HTTP == nil {
		load(ctx, a.CategorySources[at:at+1]) // A source that fails shows in the inspection.
	}
	held, err := a.Records.Inspect(ctx, id, record.category, record.id)
	switch {
	case errors.Is(err, records.ErrNotFound):
		return fmt.Errorf("there is no record %s", &record)
	case errors.Is(err, records.ErrSearchOnly):
		return fmt.Errorf("%s: %w", record.category, err)
	case err != nil:
		return fmt.Errorf("%s did not answer: %w", record.category, err)
	case held.Unconfirmed:
		return fmt.Errorf("the source gives this caller no record %s, and cannot say whether it exists for anyone else", &record)
	}
	e.Categories = e.Categories[at : at+1]
	e.Record = judge(&e.Categories[0], held.Rows)
	e.Record.Type, e.Record.ID = record.category, record.id
	return nil
}

func judge(category *access.Verdict, rows []records.Record) *recordVerdict {
	switch {
	case !category.Allowed:
		return &recordVerdict{Failed: category.Failed, Reason: category.Reason}
	case len(rows) == 0:
		return &recordVerdict{Reason: "the source keeps it from this caller"}
	case category.Scope == nil:
		return &recordVerdict{Visible: true, Reason: category.Reason}
	}
	verdict, visible := new(recordVerdict), 0
	for _, row := range rows {
		holds, deciding := category.Scope.Judge(func(field string) (values []string) {
			for _, cell := range row.Facets {
				if cell.Column == field {
					values = append(values, cell.Value)
				}
			}
			return values
		})
		verdict.Rows = append(verdict.Rows, rowVerdict{row.Title, holds, deciding})
		if holds {
			visible++
		}
	}
	verdict.Visible, verdict.Reason = visible > 0, fmt.Sprintf("the scope holds for %d of its %s", visible, counted(len(rows), "row"))
	return verdict
}

func (v *recordVerdict) print(out io.Writer) {
	outcome := visibility(v.Visible)
	if v.Failed {
		outcome = "unknown"
	}
	fmt.Fprintf(out, "\n%s: %s, because %s\n", printable(v.Type+"/"+v.ID), outcome, v.Reason)
	for i, row := range v.Rows {
		fmt.Fprintf(out, "  row %d, %s: %s\n", i+1, brief(row.Title), visibility(row.Visible))
		for _, finding := range row.DecidedBy {
			fmt.Fprintf(out, "    %s %s\n", finding.Name, outcomeFor(finding))
		}
	}
}

func visibility(visible bool) string {
	if visible {
		return "visible"
	}
	return "hidden"
}

func outcomeFor(f access.Finding) string {
	field, values := printable(f.Field), brief(strings.Join(f.Values, ", "))
	switch {
	case f.Field == "":
		return "exempts the caller"
	case f.Holds:
		return fmt.Sprintf("holds: %s has %s", field, values)
	case len(f.Values) == 0:
		return fmt.Sprintf("does not hold: %s is empty", field)
	}
	return fmt.Sprintf("does not hold: %s has %s", field, values)
}
