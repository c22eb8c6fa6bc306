// Package e2e tests the built binary as its users meet it: through its
// commands, REST, MCP and a browser.
//
// A test makes a project, writes files into it, and runs or serves it:
//
//	p := newProject(t)
//	p.write("users.csv", "id,name\n1,Sam\n")
//	p.write("dowser.yaml", trustIssuer+`categories: [...]`)
//	found := p.serve().search(p.token(claims{"sub": "u1"}), "sam", "")
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dowser-search/dowser/internal/auth/issuer"
)

const (
	// root is the checkout, from where the tests run.
	root = ".."
	// patience bounds every wait. It is long because a busy machine must not fail a test.
	patience = 60 * time.Second

	audience = "dowser-test"
	// trustIssuer starts a config that accepts the project's tokens.
	trustIssuer = "auth: [{issuer: \"${ISSUER}\", audience: " + audience + "}]\n"
)

var undoing struct {
	sync.Mutex
	steps []func()
}

// afterAll adds something to undo once every test has run.
func afterAll(undo func()) {
	undoing.Lock()
	defer undoing.Unlock()
	undoing.steps = append(undoing.steps, undo)
}

func TestMain(m *testing.M) {
	m.Run()
	for _, undo := range undoing.steps {
		undo()
	}
}

var build = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("DOWSER_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	dir, err := os.MkdirTemp("", "dowser-e2e")
	if err != nil {
		return "", err
	}
	afterAll(func() { _ = os.RemoveAll(dir) })
	path := filepath.Join(dir, "dowser")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", path, root+"/cmd/dowser").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	// `go test` reuses a result unless a folder that the test read has changed, and cannot see what `go build` reads.
	if _, err := os.ReadDir(root); err != nil {
		return "", err
	}
	for _, sources := range []string{"cmd", "internal", "web", "examples"} {
		if err := filepath.WalkDir(filepath.Join(root, sources), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	return path, nil
})

// binary returns the path of dowser, which is built once a run. DOWSER_BINARY
// names another to test, such as an earlier release.
func binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	must(t, err)
	return path
}

// project is a user's folder, environment and identity provider.
type project struct {
	t      testing.TB
	dir    string
	env    []string
	issuer *issuer.Issuer
	// binary, if set, is run in place of the usual one.
	binary string
}

// newProject returns an empty folder whose commands find the issuer's URL in ${ISSUER}.
func newProject(t testing.TB) *project {
	t.Helper()
	provider, stop, err := issuer.Start()
	must(t, err)
	t.Cleanup(stop)
	p := &project{t: t, dir: t.TempDir(), issuer: provider}
	p.setenv("ISSUER", provider.URL)
	p.setenv("DOWSER_TOKEN", "")
	return p
}

// setenv sets a variable for the commands that start from now on.
func (p *project) setenv(name, value string) { p.env = append(p.env, name+"="+value) }

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

// write creates or replaces a file, and the folders that lead to it.
func (p *project) write(name, text string) {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	must(p.t, os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p *project) read(name string) string {
	p.t.Helper()
	text, err := os.ReadFile(p.path(name))
	must(p.t, err)
	return string(text)
}

type claims = map[string]any

// token signs claims for an hour. They may override iss, aud and exp, and nil removes one.
func (p *project) token(c claims) string {
	p.t.Helper()
	token, err := p.issuer.Token(audience, time.Hour, c)
	must(p.t, err)
	return token
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// same compares two values, taking nil and empty for equal.
func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// eventually polls until what it names has come true.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
