package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	modulePath = "github.com/dowser-search/dowser"
	goExample  = root + "/examples/mcp-go"
	someSecret = "DOWSER_SECRET=a secret of at least thirty-two bytes"
)

// runIn runs a program that must succeed, and returns what it printed.
func runIn(t *testing.T, dir string, env []string, words ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", words, err, out, &stderr)
	}
	return string(out)
}

// TestAnotherModuleRunsTheManualsProgram gets Dowser as a user does, from a git URL, and so sees only what is exported and committed.
func TestAnotherModuleRunsTheManualsProgram(t *testing.T) {
	t.Parallel()
	binary(t) // so that `go test` notices a change to the sources
	repository, module := t.TempDir(), t.TempDir()
	git := []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@dowser.example", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@dowser.example",
	}
	checkout, err := filepath.Abs(root)
	must(t, err)
	runIn(t, repository, git, "git", "init", "-q", "-b", "main")
	runIn(t, repository, git, "git", "--work-tree", checkout, "add", "--", ":(top,glob)*.go", ":(top)go.*", ":(top)internal", ":(top)web")
	runIn(t, repository, git, "git", "commit", "-qm", "A release")
	commit := strings.TrimSpace(runIn(t, repository, git, "git", "rev-parse", "HEAD"))

	must(t, os.CopyFS(module, os.DirFS(goExample)))
	program := findInCheckout(t, "docs/embedding.md", "(?s)```go\n(.*?)```")[0]
	must(t, os.WriteFile(filepath.Join(module, "main.go"), []byte(program), 0o600))
	must(t, os.WriteFile(filepath.Join(module, "go.sum"), []byte(readFromCheckout(t, "go.sum")), 0o600))
	env := append([]string{someSecret, "GOPRIVATE=" + modulePath, "GOFLAGS=-mod=mod -buildvcs=false -ldflags=-w"}, git...)
	runIn(t, module, env, "go", "mod", "init", "acme.example/host")
	runIn(t, module, env, "go", "get", modulePath+"@"+commit)
	same(t, runIn(t, module, env, "go", "run", "."), "Sam Lindqvist\n")

	const twoScreens = 2 * 24
	if doc := runIn(t, module, env, "go", "doc", modulePath); strings.Count(doc, "\n") > twoScreens {
		t.Errorf("the package's documentation is over %d lines:\n%s", twoScreens, doc)
	}
}

func TestAGoServerEmbedsTheTools(t *testing.T) {
	t.Parallel()
	binary(t) // so that `go test` notices a change to the sources
	host := filepath.Join(t.TempDir(), "host")
	runIn(t, goExample, nil, "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", host, ".")
	cmd := exec.Command(host, "-listen", "127.0.0.1:0")
	cmd.Dir, cmd.Env = goExample, append(os.Environ(), someSecret)
	endpoint := startProcess(t, cmd).await(`Serving (\S+)`)[1]
	same(t, request(t, http.MethodPost, endpoint, "", "{}").status, http.StatusUnauthorized)

	for token, finds := range map[string]string{"token-of-ada": "users/1", "token-of-theo": "users/3"} {
		transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: bearerTransport(token)}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, nil).Connect(t.Context(), transport, nil)
		must(t, err)
		defer session.Close()
		call := func(name string, args arguments) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
			must(t, err)
			return textOf(t, result)
		}
		same(t, "token-of-"+call("whoami", arguments{}), token)
		same(t, ids(decode[answer](t, call("acme_get_search", arguments{"q": "sam"})).Results), []string{finds})
		section := decode[docsAnswer](t, call("acme_search_docs", arguments{"query": "refund an order"})).urls()[0]
		contains(t, call("acme_read_docs", arguments{"url": section}), "within five days")
	}
}
