// Package logbuf lets a server log a line for every call without paying a
// system call for each, and without hanging when nobody reads its log.
//
// Ordinary lines are written at once. Those of the Routine logger go out in
// batches, and in order with the others.
package logbuf

import (
	"bytes"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// delay is the longest that a line waits, while the log's reader keeps up.
	delay = 100 * time.Millisecond
	// Where the reader has fallen behind by dropAt bytes, routine lines are dropped.
	// The others, the audit log among them, never are: from waitAt their callers wait.
	dropAt = 4 << 20
	waitAt = 2 * dropAt
	// exitPatience keeps a log that nobody reads from holding up the exit.
	exitPatience = 2 * time.Second
)

// Log is a pair of loggers with one output.
type Log struct {
	// Ordinary lines are written at once, and never dropped.
	Ordinary *slog.Logger
	// Routine is for lines that come thousands to a second, and matter too little to wait for.
	Routine *slog.Logger
	buffer  *buffer
}

// New returns a log that writes to out in the given format.
func New(out io.Writer, format func(io.Writer) slog.Handler) *Log {
	b := &buffer{out: out}
	b.log = slog.New(format(b))
	return &Log{Ordinary: b.log, Routine: slog.New(format(routineWriter{b})), buffer: b}
}

// Lost counts the lines that were dropped, or whose write failed.
func (l *Log) Lost() int64 { return l.buffer.lost.Load() }

type buffer struct {
	log  *slog.Logger
	lost atomic.Int64

	mu      sync.Mutex
	pending []byte
	due     bool // a timer will flush pending
	dropped int

	writing sync.Mutex // guards what follows, and is held while out may block
	out     io.Writer
	spare   []byte
}

// Write takes an ordinary line. If a write is under way, the next one carries it.
func (b *buffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	b.add(line)
	full := len(b.pending) > waitAt
	b.mu.Unlock()
	if full {
		b.writing.Lock()
	} else if !b.writing.TryLock() {
		return len(line), nil
	}
	defer b.writing.Unlock()
	return len(line), b.writePending()
}

type routineWriter struct{ *buffer }

func (w routineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) > dropAt {
		w.dropped++
		w.lost.Add(1)
	} else {
		w.add(line)
	}
	return len(line), nil
}

func (b *buffer) add(line []byte) {
	if !b.due {
		b.due = true
		time.AfterFunc(delay, b.flush)
	}
	b.pending = append(b.pending, line...)
}

func (b *buffer) writePending() error {
	b.mu.Lock()
	b.pending, b.spare = b.spare[:0], b.pending
	b.mu.Unlock()
	if len(b.spare) == 0 {
		return nil
	}
	written, err := b.out.Write(b.spare)
	if err != nil {
		b.lost.Add(int64(bytes.Count(b.spare[written:], []byte("\n"))))
	}
	return err
}

func (b *buffer) flush() {
	b.writing.Lock()
	b.mu.Lock()
	dropped := b.dropped
	b.due, b.dropped = false, 0
	b.mu.Unlock()
	_ = b.writePending() // there is nowhere left to report it
	b.writing.Unlock()
	if dropped > 0 {
		b.log.Warn("the log was read too slowly, and routine lines were dropped", "lines", dropped)
	}
}

// Flush writes the lines that are waiting. Call it before the process ends.
func (l *Log) Flush() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		l.buffer.flush()
	}()
	select {
	case <-done:
	case <-time.After(exitPatience):
	}
}
