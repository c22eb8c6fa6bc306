package e2e

import (
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// withAdmin is the line of a config that opens the admin listener on a free port.
const withAdmin = "admin_listen: 127.0.0.1:0\n"

func (s *server) adminPage(path string) string {
	s.t.Helper()
	r := request(s.t, http.MethodGet, s.adminURL+path, "", "")
	same(s.t, r.status, http.StatusOK)
	return r.body
}

// statusRow is a source's row of the status page. Both fields are empty if it has none.
type statusRow struct{ state, text string }

var (
	statusRows = regexp.MustCompile(`(?s)<th scope="row">(.*?) <small>.*?<span class="state">(.*?)</span>.*?</tr>`)
	htmlTag    = regexp.MustCompile(`<[^>]*>`)
)

func (s *server) statusOf(source string) statusRow {
	s.t.Helper()
	for _, row := range statusRows.FindAllStringSubmatch(s.adminPage("/status"), -1) {
		if html.UnescapeString(row[1]) == source {
			text := html.UnescapeString(htmlTag.ReplaceAllString(row[0], " "))
			return statusRow{row[2], strings.Join(strings.Fields(text), " ")}
		}
	}
	return statusRow{}
}

// gauge returns a source's value of the metric dowser_source_NAME, or nothing if it has no such series.
func (s *server) gauge(name, source string) string {
	s.t.Helper()
	_, rest, _ := strings.Cut(s.adminPage("/metrics"), "dowser_source_"+name+"{source="+strconv.Quote(source)+"} ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// isFailing reports whether both the status page and the metric say that a source fails.
func (s *server) isFailing(source string) bool {
	s.t.Helper()
	return s.gauge("failing", source) == "1" && strings.HasPrefix(s.statusOf(source).state, "fail")
}

// isWell reports whether both say that it works, with nothing amiss.
func (s *server) isWell(source string) bool {
	s.t.Helper()
	return s.gauge("failing", source) == "0" && s.statusOf(source).state == "ok"
}
