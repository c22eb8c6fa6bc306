package logbuf

import (
	"io"
	"log/slog"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func asText(w io.Writer) slog.Handler { return slog.NewTextHandler(w, nil) }

// writes passes on each write, and blocks while it is full.
type writes chan string

func (w writes) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

// next returns the messages of the next write that has happened, if any.
func (w writes) next() string {
	synctest.Wait()
	select {
	case text := <-w:
		return strings.Join(regexp.MustCompile(`msg=\w+`).FindAllString(text, -1), " ")
	default:
		return ""
	}
}

func TestWhenLinesAreWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := make(writes, 10)
		log := New(out, asText)
		for cause, c := range map[string]struct {
			act  func()
			want string
		}{
			"time":         {func() { time.Sleep(delay) }, "msg=a msg=b"},
			"another line": {func() { log.Ordinary.Info("c") }, "msg=a msg=b msg=c"},
			"the exit":     {log.Flush, "msg=a msg=b"},
		} {
			log.Routine.Info("a")
			log.Routine.Info("b")
			early := out.next()
			c.act()
			if got := out.next(); early != "" || got != c.want {
				t.Errorf("%q was written before %s, and %q after", early, cause, got)
			}
		}
	})
}

func TestALogThatIsNotReadLosesOnlyRoutineLines(t *testing.T) {
	reader, writer := io.Pipe()
	log := New(writer, asText)
	log.Routine.Info("first")
	if _, err := reader.Read(make([]byte, 1)); err != nil { // The write is now stuck half way.
		t.Fatal(err)
	}
	const lines = 1000
	for range lines {
		log.Routine.Info("routine", "padding", strings.Repeat("x", 3*dropAt/lines))
	}
	log.Ordinary.Info("audit")

	log.Flush()
	var text strings.Builder
	report := regexp.MustCompile(`lines=(\d+)\n`)
	for chunk := make([]byte, waitAt); ; {
		n, _ := reader.Read(chunk)
		text.Write(chunk[:n])
		if match := report.FindSubmatch(chunk[max(n-100, 0):n]); match != nil {
			dropped, _ := strconv.Atoi(string(match[1]))
			if kept := strings.Count(text.String(), "msg=routine"); kept+dropped != lines || !strings.Contains(text.String(), "msg=audit") {
				t.Errorf("%d lines were kept and %d dropped, of %d", kept, dropped, lines)
			}
			return
		}
	}
}
