//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// fault is a way in which a source breaks.
type fault string

const (
	down          fault = "down"
	hung          fault = "hung"
	garbled       fault = "garbled"
	cutOff        fault = "cut off"
	emptied       fault = "emptied"
	schemaChanged fault = "schema changed"
	panicking     fault = "panicking"
	healthy       fault = ""
)

// What a caller gets. A source holds the old data until it is healed, and the new data after.
const (
	oldData = "old"
	newData = "new"
	nothing = "nothing"
	failed  = "failed"
)

// staleFor is the max_age of the records that are copied.
const staleFor = 4 * time.Second

// afterFailure is what a kind of source may answer while it fails.
type afterFailure int

const (
	failsAtOnce afterFailure = iota
	lastGoodUntilMaxAge
	lastGood
)

// faultyKind is a kind of source, set up in a project.
type faultyKind struct {
	// rows names its rows of the status page, and line its line of `check`.
	rows []string
	line string
	then afterFailure
	// emptyState is its state once it is emptied, where having no data is an answer and no failure.
	emptyState string
	// strike breaks the source, in any way but by a panic. With healthy, it mends it and gives it the new data.
	strike func(fault)
	ask    func(*server) string
}

// TestEveryFaultOfEveryKindOfSource breaks each kind of source in each way. The answers
// must stay true, `check`, the status page and the metric must tell, and it must recover unaided.
func TestEveryFaultOfEveryKindOfSource(t *testing.T) {
	t.Parallel()
	// The cases mostly wait, so many more of them run at once than there are cores.
	slots := make(chan struct{}, 32)
	var cases sync.WaitGroup
	for _, f := range []fault{hung, down, garbled, cutOff, emptied, schemaChanged, panicking} {
		for name, setUp := range faultyKinds {
			slots <- struct{}{}
			cases.Go(func() {
				defer func() { <-slots }()
				t.Run(name+"/"+string(f), func(t *testing.T) { runFault(t, setUp, f) })
			})
		}
	}
	cases.Wait()
}

func runFault(t *testing.T, setUp func(*testing.T, *project) faultyKind, f fault) {
	p := newProject(t)
	kind := setUp(t, p)
	strike := kind.strike
	if f == panicking {
		strike = panicsOnDemand(t, p, kind)
	}
	s := p.serve()
	isWell := func() bool { return !slices.ContainsFunc(kind.rows, func(row string) bool { return !s.isWell(row) }) }
	eventually(t, "the source is well", func() bool { return kind.ask(s) == oldData && isWell() })

	struck := time.Now()
	strike(f)
	if f == emptied && kind.emptyState != "" {
		eventually(t, "the answer is empty", func() bool { return kind.ask(s) == nothing && s.statusOf(kind.rows[0]).state == kind.emptyState })
		contains(t, p.output("check"), fmt.Sprintf("%-13s%s", kind.emptyState, kind.line))
	} else {
		awaitFailure(t, s, kind, struck)
		checked := p.run("check")
		same(t, checked.code, 1)
		contains(t, checked.stdout, "FAILED       "+kind.line)
	}

	strike(healthy)
	eventually(t, "the source has recovered", func() bool { return kind.ask(s) == newData && isWell() })
	if f != emptied {
		contains(t, s.statusOf(kind.rows[0]).text, "Past outage")
	}
}

// awaitFailure waits until the fault is told and has had its whole effect, and judges each answer on the way.
func awaitFailure(t *testing.T, s *server, kind faultyKind, struck time.Time) {
	t.Helper()
	last := failed
	if kind.then == lastGood {
		last = oldData
	}
	eventually(t, "the fault is told", func() bool {
		got := kind.ask(s)
		// A read that was already running when the fault struck counts from its own start.
		tooSoon := kind.then == lastGoodUntilMaxAge && time.Since(struck) < staleFor/2
		if got != oldData && (got != last || tooSoon) {
			t.Fatalf("the answer is %q, %s after the fault", got, time.Since(struck))
		}
		time.Sleep(100 * time.Millisecond)
		return got == last && !slices.ContainsFunc(kind.rows, func(row string) bool { return !s.isFailing(row) })
	})
	contains(t, s.statusOf(kind.rows[0]).text, "failing since")
}

// panicsOnDemand gives the project a binary in which the kind's sources panic while a file exists.
func panicsOnDemand(t *testing.T, p *project, kind faultyKind) (strike func(fault)) {
	t.Helper()
	var err error
	p.binary, err = buildPanicking()
	must(t, err)
	p.setenv("PANIC_FILE", p.path("panic"))
	return func(f fault) {
		if f == healthy {
			must(t, os.Remove(p.path("panic")))
		} else {
			p.write("panic", strings.Join(kind.rows, "\n"))
		}
		kind.strike(f)
	}
}

// buildPanicking builds dowser with a panic planted where loads and calls begin. The product itself has no such switch.
var buildPanicking = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "dowser-panicking")
	if err != nil {
		return "", err
	}
	afterAll(func() { _ = os.RemoveAll(dir) })
	overlay := map[string]string{}
	for file, site := range map[string]struct{ before, source string }{
		"internal/runner/attempt.go": {"\treturn work()\n", "m.Name"},
		"internal/records/fanout.go": {"\t\tif !batches {\n", "category.Name"},
	} {
		path, _ := filepath.Abs(filepath.Join(root, file))
		text, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(text), site.before) {
			return "", fmt.Errorf("%s no longer has %q: %w", file, site.before, err)
		}
		planted := strings.NewReplacer("\nimport (", "\nimport (plantedOS \"os\"; plantedBytes \"bytes\";", site.before, fmt.Sprintf(
			`if names, _ := plantedOS.ReadFile(plantedOS.Getenv("PANIC_FILE")); plantedBytes.Contains(names, []byte(%s)) { panic("planted") };%s`,
			site.source, site.before)).Replace(string(text))
		overlay[path] = filepath.Join(dir, filepath.Base(file))
		if err := os.WriteFile(overlay[path], []byte(planted), 0o600); err != nil {
			return "", err
		}
	}
	described, _ := json.Marshal(map[string]any{"Replace": overlay})
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), described, 0o600); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "dowser")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-overlay", filepath.Join(dir, "overlay.json"), "-o", path, root+"/cmd/dowser")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})
