package opensearch

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/testenv"
)

// With so few syllables most pages are full, and many rows have the hints of a query that they do not match.
func TestASurveyIsNotMisledByItsHints(t *testing.T) {
	random := testenv.Rand(t)
	syllables := []string{"ab", "ba", "abab", "c", "cab", "ü", "ue", " ", " ", "-", "'", "1"}
	text := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(syllables[random.IntN(len(syllables))])
		}
		return text.String()
	}
	rows := make([]backendtest.Row, 600)
	for i := range rows {
		rows[i] = backendtest.Row{
			ID: strconv.Itoa(random.IntN(2 * len(rows))), Name: "a" + text(9), Email: text(9), Code: text(4),
			Rank: random.Int64N(3), Orgs: []string{string(rune('a' + random.IntN(3)))},
		}
	}
	queries := make([]string, 200)
	for i := range queries {
		queries[i] = strings.Trim(text(3), " ") + text(4) + "b"
	}
	cfg := newConfig(t)
	cfg.Shards = 2
	searchEachWay(t, cfg, rows, queries, func(string) {})
}
