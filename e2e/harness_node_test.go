package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
)

// startNode runs Node.js in this folder, where it finds the packages of package.json.
func startNode(t testing.TB, args ...string) *process {
	t.Helper()
	node := testenv.Require(t, "node", "install Node.js 22 or newer")
	if exec.Command(node, "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() != nil {
		testenv.Missing(t, "Node.js 22 or newer", "put it first on PATH")
	}
	if _, err := os.Stat("node_modules"); err != nil {
		testenv.Missing(t, "e2e/node_modules", "run `npm ci --prefix e2e`")
	}
	return startProcess(t, exec.Command(node, args...))
}

// runNode runs Node.js, which must succeed, and returns what it printed.
func runNode(t testing.TB, args ...string) string {
	t.Helper()
	out := startNode(t, args...).wait()
	if out.code != 0 {
		t.Fatalf("node %q: exit code %d\n%s", args, out.code, out.stdout)
	}
	return out.stdout
}
