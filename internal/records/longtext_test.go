package records_test

import (
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records"
)

func TestSnippet(t *testing.T) {
	filler := strings.Repeat("filler ", 40)
	before, after := "…"+strings.Repeat("filler ", 11), strings.Repeat(" filler", 11)+"…"
	for _, c := range []struct{ name, text, query, want string }{
		{"a short text is whole, as it was written, on one line", " Dear Renée,\n\nthe REFUND’s late. ", "refund's", "Dear Renée, the REFUND’s late."},
		{"a long one is cut between words", filler + "Refund " + filler, "refund", before + "Refund" + after},
		{"a match at the start gets more after it", "Refund " + filler, "refund", "Refund" + strings.Repeat(" filler", 22) + "…"},
		{"a word's start wins over an earlier inside", "prerefund " + filler + "refund " + filler, "refund", before + "refund" + after},
		{"letters that fold to two do not shift it", strings.Repeat("ß", 500) + " " + filler + "Refund " + filler, "refund", before + "Refund" + after},
		{"text with no spaces is cut anywhere", strings.Repeat("，雨", 200) + "退款" + strings.Repeat("雨", 200), "退款", "…雨" + strings.Repeat("，雨", 39) + "退款" + strings.Repeat("雨", 79) + "…"},
	} {
		rec := records.Record{LongText: []records.Cell{{Column: "first", Value: "nothing here"}, {Column: "second", Value: c.text}}}
		if got := records.NewQuery(c.query).Snippet(rec.FoldLongText()); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}
