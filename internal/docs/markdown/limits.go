package markdown

import (
	"fmt"
	"strings"
)

// Bounds on the shapes that take a Markdown parser quadratic time. Real pages stay far below them.
const (
	maxNesting     = 100
	maxColumns     = 200
	maxDefinitions = 5000    // of links, with no blank line between them
	maxLinkWork    = 1 << 30 // a line's links times its length
)

// overLimit returns the first line that passes a bound, and which. The reason is empty where none does.
func overLimit(text string) (number int, reason string) {
	definitions := 0
	for line := range strings.Lines(text) {
		number++
		content, markers := cutMarkers(line)
		if content = strings.TrimSpace(content); content == "" {
			definitions = 0
			continue
		}
		if content[0] == '[' && strings.Contains(content, "]:") {
			definitions++
		}
		switch {
		case markers > maxNesting:
			return number, fmt.Sprintf("it nests more than %d levels deep", maxNesting)
		case definitions > maxDefinitions:
			return number, fmt.Sprintf("it has more than %d link definitions in a row", maxDefinitions)
		case strings.Trim(content, "|-: \t") == "" && strings.Count(content, "|") > maxColumns+1:
			return number, fmt.Sprintf("a table has more than %d columns", maxColumns)
		case int64(strings.Count(content, "]("))*int64(len(content)) > maxLinkWork:
			return number, "one line has too many links"
		}
	}
	return 0, ""
}
