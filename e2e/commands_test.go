package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/testenv"
)

const (
	shopRules = trustIssuer + `caller: {orgs: claims.orgs, staff: claims.staff}
docs: {sources: [{path: docs, url: "https://docs.example/"}]}
categories:
  - name: users
    allow: true
    scope: {field: org, to: caller.orgs, unless: caller.staff}
    fields: {id: id, title: name, subtitle: email}
    url: https://console.example/users/{id}
    file: users.csv
  - {name: vouchers, allow: caller.staff, scope: none, fields: {id: id, title: code, codes: code}, file: vouchers.csv}
`
	shopMember = `{"sub": "u1", "orgs": ["a"]}`
	shopStaff  = `{"sub": "u2", "staff": true}`
)

// newShop is a project with a page of docs, a Sam in each of two organizations, and a voucher for staff.
func newShop(t *testing.T) *project {
	t.Parallel()
	p := newProject(t)
	p.write("dowser.yaml", shopRules)
	p.write("users.csv", "id,name,email,org\n1,Sam Reed,reed@a.example,a\n2,Sam Stone,stone@b.example,b\n")
	p.write("vouchers.csv", "id,code\n7,SAM-10\n")
	p.write("docs/errors.md", "# Errors\n\nWhat can go wrong.\n\n## Retries\n\nRetry a write with the same key.\n")
	return p
}

func TestSearchCommand(t *testing.T) {
	p := newShop(t)
	same(t, p.output("search", "sam", "--claims", shopMember), "users/1  Sam Reed  reed@a.example  https://console.example/users/1\n")
	same(t, p.output("search", "stone", "--claims", shopMember), "No matches in users.\n")
	contains(t, p.output("search", "reed", "sam", "--claims", shopMember), "Close matches:\nusers/1")
	contains(t, p.output("search", "s", "--claims", shopMember), "Nothing was searched")
	same(t, p.output("search", "sam", "--category", "vouchers", "--claims", shopStaff), "vouchers/7  SAM-10\n")

	token := p.token(claims{"sub": "u2", "staff": true})
	served := p.serve().search(token, "sam", "")
	same(t, ids(served.Results), []string{"users/1", "users/2", "vouchers/7"})
	same(t, decode[answer](t, p.output("search", "sam", "--json", "--token", token)), served)
	p.setenv("DOWSER_TOKEN", "Bearer "+token+"\n")
	same(t, decode[answer](t, p.output("search", "sam", "--json")), served)
}

func TestRecordsCannotSteerTheTerminal(t *testing.T) {
	p := newShop(t)
	const name = "Sam \x1b[2J\u009b1m\u202e\nusers/9"
	p.write("users.csv", "id,name,email,org\n1,\""+name+"\",,a\n")
	printed, asJSON := p.output("search", "sam", "--claims", shopMember), p.output("search", "sam", "--json", "--claims", shopMember)
	contains(t, printed, `Sam \x1b[2J\u009b1m\u202e users/9`)
	lacks(t, printed+asJSON, "\x1b", "\u009b", "\u202e")
	same(t, decode[answer](t, asJSON).Results[0].Title, name)
}

func TestDocsCommand(t *testing.T) {
	p := newShop(t)
	same(t, p.output("docs", "retry", "writes"), "Errors > Retries\n  https://docs.example/errors#retries\n  Retry a write with the same key.\n")
	same(t, p.output("docs", "submarine"), "No matches.\n")
	same(t, decode[docsAnswer](t, p.output("docs", "--json", "retry")).urls(), []string{"https://docs.example/errors#retries"})
}

func TestDocsCommandSearchesTheSourcesThatLoad(t *testing.T) {
	p := newShop(t)
	p.write("dowser.yaml", "docs: {sources: [{path: docs}, {path: absent}]}")
	out := p.run("docs", "retry")
	same(t, out.code, 1)
	contains(t, out.stdout, "Errors > Retries")
	contains(t, out.stderr, "absent")
}

func TestDocsFlagNeedsNoConfig(t *testing.T) {
	p := newShop(t)
	p.write("dowser.yaml", "never: read")
	contains(t, p.output("docs", "--docs", "docs", "retry"), "file://"+p.path("docs"))

	flags := []string{"--docs", "docs", "--docs-url", "https://help.example/"}
	same(t, p.serve(flags...).searchDocs("", "retry").urls(), []string{"https://help.example/errors#retries"})
	called, err := p.stdio("", flags...).CallTool(t.Context(), &mcp.CallToolParams{Name: "search_docs", Arguments: arguments{"query": "retry"}})
	must(t, err)
	contains(t, encode(t, called.StructuredContent), "https://help.example/errors#retries")
}

func TestCommandsReadOnlyWhatTheyNeed(t *testing.T) {
	p := newShop(t)
	p.write("dowser.yaml", strings.Replace(shopRules, "vouchers.csv", `"${NO_SUCH_VARIABLE}"`, 1))
	contains(t, p.output("docs", "retry"), "Retries")
	contains(t, p.output("build", "--out", "docs.dowser"), "Wrote docs.dowser: 1 page, 2 sections.")
	contains(t, p.run("serve").stderr, "dowser.yaml:11: categories[1].file: the environment variable NO_SUCH_VARIABLE is not set")

	p.write("dowser.yaml", strings.NewReplacer("vouchers.csv", "absent.csv", "path: docs", "path: absent").Replace(shopRules))
	out := p.run("search", "sam", "--claims", shopMember)
	same(t, out.stderr, "")
	contains(t, out.stdout, "users/1")

	p.write("dowser.yaml", `docs: {artefact: docs.dowser, sources: {path: "${NO_SUCH_VARIABLE}"}}`)
	contains(t, p.output("docs", "retry"), "https://docs.example/errors#retries")
}

func TestConfigPathsDoNotFollowTheWorkingFolder(t *testing.T) {
	p := newShop(t)
	path := p.path("dowser.yaml")
	p.dir = t.TempDir()
	contains(t, p.output("search", "sam", "--config", path, "--claims", shopMember), "users/1")
}

func TestBadConfigNamesItsLine(t *testing.T) {
	p := newShop(t)
	for _, c := range []struct{ right, wrong, want string }{
		{"unless:", "unles:", `dowser.yaml:7: categories[0].scope: unknown key "unles": did you mean "unless"?`},
		{"    allow: true\n", "", "dowser.yaml:5: categories[0]: allow is required"},
		{"allow: true", "allow: caller.admin", "dowser.yaml:6"},
		{"allow: true", "allow: ! caller.staff", "dowser.yaml:6: categories[0].allow: YAML takes a leading ! for a tag"},
		{"users.csv", "users.xlsx", "dowser.yaml:5: category users"},
	} {
		p.write("dowser.yaml", strings.Replace(shopRules, c.right, c.wrong, 1))
		for _, command := range [][]string{{"check"}, {"serve", "--listen", "127.0.0.1:0"}} {
			out := p.run(command...)
			same(t, out.code, 1)
			contains(t, out.stderr, c.want)
		}
	}
}

func TestBrokenFileNamesItsLine(t *testing.T) {
	p := newShop(t)
	p.write("users.csv", "id,name,email,org\n1,Sam Reed,reed@a.example,a\n2,\"Sam Stone,stone@b.example,b\n")
	searched := p.run("search", "sam", "--claims", shopStaff)
	same(t, searched.code, 1)
	contains(t, searched.stdout, "vouchers/7")
	contains(t, searched.stderr, "users did not answer", "users.csv:3")
	lacks(t, searched.stderr, "WARN")
	contains(t, p.run("check").stdout, "FAILED       users: ", "users.csv:3")

	s := p.serve()
	same(t, s.search(p.token(claims{"sub": "u2", "staff": true}), "sam", "").Failed, []string{"users"})
	s.await(`users\.csv:3`)
}

func TestBadTokenNamesItsFault(t *testing.T) {
	p := newShop(t)
	for fault, token := range map[string]string{
		"expired":  p.token(claims{"sub": "u1", "exp": time.Now().Add(-time.Hour).Unix()}),
		"audience": p.token(claims{"sub": "u1", "aud": "another"}),
		"sub":      p.token(claims{}),
	} {
		out := p.run("search", "sam", "--token", token)
		same(t, out.code, 1)
		same(t, out.stdout, "")
		contains(t, out.stderr, "the token was not accepted", fault)
		lacks(t, out.stderr, token)
	}
}

func TestExitCodes(t *testing.T) {
	p := newShop(t)
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"--version", 0, "dowser version "},
		{"--help", 0, "Exit codes"},
		{"completion bash", 0, "bash completion"},
		{"serv", 2, "Did you mean this?"},
		{"serve --prot 1", 2, "unknown flag: --prot\nRun 'dowser serve --help'"},
		{"search", 2, "give the words to search for"},
		{"search sam", 2, "--token, --claims or DOWSER_TOKEN"},
		{"build", 2, `"out" not set`},
		{"docs retry --docs docs --config dowser.yaml", 2, "[config docs]"},
		{"docs retry --docs-url /", 2, "--docs-url needs --docs"},
		{"serve --docs docs --listen :0", 2, "--listen is not a loopback address"},
		{"docs retry --docs absent", 1, "absent"},
		{"docs retry --limit 21", 1, "between 1 and 20"},
		{"check --config absent.yaml", 1, "absent.yaml does not exist"},
	} {
		out := p.run(strings.Fields(c.line)...)
		if out.code != c.code {
			t.Errorf("dowser %s: exit code %d, want %d", c.line, out.code, c.code)
		}
		contains(t, out.stdout+out.stderr, c.want)
	}
}

func TestServeTakesTheRealPort(t *testing.T) {
	p := newShop(t)
	s := p.serve()
	challenge := s.get("/api/search?q=sam", "")
	same(t, challenge.status, http.StatusUnauthorized)
	contains(t, challenge.header.Get("WWW-Authenticate"), s.url+"/.well-known/")

	second := p.run("serve", "--listen", strings.TrimPrefix(s.url, "http://"))
	same(t, second.code, 1)
	contains(t, second.stderr, "choose another address with --listen")
	same(t, s.stop().code, 0)
}

func TestLongLoadShowsProgressOnATerminalOnly(t *testing.T) {
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "Linux", "the terminal comes from Linux's script(1)")
	}
	p := newShop(t)
	p.output("build", "--out", "docs.dowser")
	release := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			http.ServeFile(w, r, p.path("docs.dowser"))
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(slow.Close)
	p.write("dowser.yaml", "docs: {artefact: '"+slow.URL+"'}")

	piped := p.start("docs", "retry")
	script := exec.Command(testenv.Require(t, "script", "install util-linux"), "-qec", binary(t)+" docs retry", os.DevNull)
	script.Dir = p.dir
	onTerminal := startProcess(t, script)
	onTerminal.await("loading docs")
	close(release)
	contains(t, onTerminal.wait().stdout, "\r\x1b[KErrors > Retries")
	same(t, piped.wait().stderr, "")
}
