package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/access"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain",
		Short: "Show what a caller may see, and which rule decided",
		Long: `Evaluate the access rules for the bearer of a token, or for someone with the
given claims, exactly as a search would. It runs the lookup and loads no records.`,
		Example: `  dowser explain --claims '{"sub": "u1", "org_ids": ["a"]}'
  DOWSER_TOKEN=eyJ... dowser explain --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	setup, who := setup{file: configFlag(cmd)}, callerFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON, with no value cut short")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := setup.openOnce(cmd, who.uses())
		if err != nil {
			return err
		}
		defer a.Close()
		id, err := who.identity(cmd.Context(), a)
		if err != nil {
			return err
		}
		explanation := a.Policy.Explain(cmd.Context(), id)
		if !*asJSON {
			printExplanation(cmd.OutOrStdout(), explanation)
			return nil
		}
		return printJSON(cmd.OutOrStdout(), explanation)
	}
	return cmd
}

func printExplanation(out io.Writer, e *access.Explanation) {
	fmt.Fprintf(out, "Subject %q of %s\n", e.Subject, printable(e.Issuer))
	if e.Lookup != nil {
		fmt.Fprintf(out, "  lookup %s\n", outcomeOf(*e.Lookup))
	}
	for _, key := range e.Caller {
		fmt.Fprintf(out, "  %s %s\n", key.Name, outcomeOf(key))
	}
	for _, category := range e.Categories {
		fmt.Fprintf(out, "\n%s: %s, because %s\n", printable(category.Name), extentOf(category), category.Reason)
		for _, rule := range category.Rules {
			fmt.Fprintf(out, "  %s: %s  (%s)\n    %s\n", rule.Name, printable(strings.TrimSpace(rule.Expression)), printable(rule.At), outcomeOf(rule))
		}
	}
}

func extentOf(v access.Verdict) string {
	switch {
	case v.Failed:
		return "failed"
	case !v.Allowed:
		return "denied"
	case v.All:
		return "allowed"
	case len(v.IDs) == 0:
		return "allowed but empty"
	}
	return "allowed within " + brief(strings.Join(v.IDs, ", "))
}

func outcomeOf(step access.Step) string {
	if step.Error != "" {
		return "is an error: " + printable(step.Error)
	}
	return "= " + brief(string(step.Value))
}

// brief keeps a caller with thousands of memberships on one screen.
func brief(value string) string {
	if start := fmt.Sprintf("%.300s", value); start != value {
		value = start + "... (--json has it all)"
	}
	return printable(value)
}
