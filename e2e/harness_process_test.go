package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// command returns dowser, ready to start in the project's folder.
func (p *project) command(args ...string) *exec.Cmd {
	p.t.Helper()
	cmd := exec.Command(cmp.Or(p.binary, binary(p.t)), args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// run runs dowser to its end, however that turns out.
func (p *project) run(args ...string) outcome {
	p.t.Helper()
	return p.start(args...).wait()
}

// output runs dowser, which must succeed, and returns what it printed.
func (p *project) output(args ...string) string {
	p.t.Helper()
	out := p.run(args...)
	if out.code != 0 {
		p.t.Fatalf("dowser %q: exit code %d\n%s%s", args, out.code, out.stdout, out.stderr)
	}
	return out.stdout
}

// process is a running command. It is killed when the test ends.
type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

// start starts dowser.
func (p *project) start(args ...string) *process {
	p.t.Helper()
	return startProcess(p.t, p.command(args...))
}

func startProcess(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	must(t, cmd.Start())
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // The exit code is read from cmd.
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-p.ended
		if t.Failed() {
			t.Logf("%q logged:\n%s", cmd.Args[1:], p.log())
		}
	})
	return p
}

// log returns standard error so far.
func (p *process) log() string { return p.stderr.String() }

// await waits until either output matches a regular expression, and returns the match and its groups.
func (p *process) await(pattern string) (groups []string) {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	eventually(p.t, "the output matches "+pattern, func() bool {
		p.t.Helper()
		ended := p.hasEnded()
		if groups = expression.FindStringSubmatch(p.stdout.String() + p.log()); groups == nil && ended {
			p.t.Fatalf("the command ended before its output matched %s", pattern)
		}
		return groups != nil
	})
	return groups
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) wait() outcome {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("%q did not end", p.cmd.Args[1:])
	}
	return outcome{p.stdout.String(), p.log(), p.cmd.ProcessState.ExitCode()}
}

// stop sends SIGTERM and waits.
func (p *process) stop() outcome {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	return p.wait()
}

// transcript is an output that may be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// contains checks that text holds each of the parts.
func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// lacks checks that text holds none of the parts.
func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
