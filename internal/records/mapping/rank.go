package mapping

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/tabular"
)

var errRank = errors.New("must hold a number or an instant, as it is the rank: write a number with no unit or " +
	"separator of thousands, as in 1234.5, and an instant with its year first, as in 2026-03-14 or 2026-03-14T09:30:00Z")

// noRank lists what exports, spreadsheets and data frames write for a value that is missing.
var noRank = []string{"", "-", "NULL", "null", `\N`, "None", "NA", "N/A", "n/a", "#N/A", "NaT", "<NA>"}

// rankOf reads a number or an instant, in any of the spellings that can mean only one thing.
func rankOf(v tabular.Value) (records.Rank, error) {
	text := strings.TrimSpace(v.Text)
	if slices.Contains(noRank, text) || strings.HasPrefix(text, "0000-00-00") { // MySQL has this for a date that was never set.
		return records.Rank{}, nil
	}
	if t, ok := parseInstant(text); ok {
		return records.RankOfTime(t), nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return records.RankOfInt(n), nil
	}
	if decimalComma.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	}
	// This also reads PostgreSQL's infinity, for numbers and for times.
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		return records.Rank{}, errRank
	case math.IsNaN(n):
		return records.Rank{}, nil
	}
	return records.RankOfFloat(n), nil
}

// decimalComma matches a number whose comma cannot be a separator of thousands.
var decimalComma = regexp.MustCompile(`^-?(\d+,(\d\d?|\d{4,})|(0|\d{4,}),\d+)$`)

// zoneLayouts lists the ways to write a zone after a time of day, the commonest first.
var zoneLayouts = []string{"Z07:00", "", "Z07", "Z0700", " Z07:00", " Z0700", " UTC", " Z0700 MST"}

// IsInstant reports whether a rank is an instant, and not a number.
func IsInstant(rank string) bool { return dateLayout(strings.TrimSpace(rank)) != "" }

// dateLayout returns the layout of the date that text starts with, if it seems to have one.
func dateLayout(text string) string {
	date, _ := cutClock(text)
	switch {
	case strings.Count(date, "-") == 2 && date[0] != '-':
		return "2006-1-2"
	case strings.Count(date, "/") == 2:
		return "2006/1/2"
	case strings.Count(date, ".") == 2:
		return "2.1.2006"
	}
	return ""
}

// cutClock leaves the separator at the start of the time of day.
func cutClock(text string) (date, clock string) {
	if at := strings.IndexAny(text, "T "); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// parseInstant reads a date with or without a time of day. It takes a time that has no zone as UTC.
func parseInstant(text string) (time.Time, bool) {
	layout := dateLayout(text)
	if layout == "" {
		return time.Time{}, false
	}
	_, clock := cutClock(text)
	if clock != "" {
		layout += clock[:1] + "15:04"
	}
	// Go reads a fraction of a second wherever there are seconds.
	if _, minutes, _ := strings.Cut(clock, ":"); len(minutes) > 2 && minutes[2] == ':' {
		layout += ":05"
	}
	for _, zone := range zoneLayouts {
		if t, err := time.Parse(layout+zone, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
