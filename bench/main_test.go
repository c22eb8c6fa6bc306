package main

import (
	"runtime"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// A run fails where a contender's answers differ from a plain scan's, so this checks Dowser too.
func TestASmallRunChecksAndMeasures(t *testing.T) {
	testenv.Require(t, "initdb", "install PostgreSQL and put its programs on PATH")
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "Linux", "memory is read from /proc")
	}
	var out strings.Builder
	args := strings.Fields("-users 3000 -time 100ms -connections 2 -sizes 500 -peers postgres -backends live_sql,http records mcp features fairness ranked text")
	if err := run(t.Context(), args, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for _, want := range []string{"equal a plain scan's", "gives 100.0% as many", "| PostgreSQL |", "over MCP as members", "| refresh from a changed file |", "| live_sql | nothing |", "changes of rank", "| 300 canned sentences |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
