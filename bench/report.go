package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func (s *session) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }

// table starts a table under a heading. Its rows follow by row.
func (s *session) table(heading string, columns ...string) {
	s.printf("\n### %s\n\n", heading)
	s.row(columns...)
	s.printf("|---|%s\n", strings.Repeat("--:|", len(columns)-1))
}

func (s *session) row(cells ...string) { s.printf("| %s |\n", strings.Join(cells, " | ")) }

// figure writes three significant digits.
func figure(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	if math.Abs(rounded) < 1000 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return message.NewPrinter(language.English).Sprintf("%.0f", rounded)
}

func percent(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) }

func times[N ~int64 | ~float64](a, b N) string { return figure(float64(a)/float64(b)) + "x" }

func megabytes(bytes int64) string { return figure(float64(bytes)/1e6) + " MB" }

func elapsed(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return figure(d.Seconds()*1e6) + " µs"
	case d < time.Second:
		return figure(d.Seconds()*1e3) + " ms"
	default:
		return figure(d.Seconds()) + " s"
	}
}
