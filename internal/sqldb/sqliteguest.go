package sqldb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dowser-search/dowser/internal/tabular"
)

// In WAL mode, SQLite keeps a -wal and a -shm file beside the database. Its first connection
// creates them, even one that only reads, and the last one that may write removes them. If
// Dowser created them as another user, the application could no longer write.
//
// So Dowser reads another user's database as a guest. It takes SQLite's shared lock, under which
// nobody removes the two files. If they exist, it joins the application's connections. If not,
// the database file holds everything, and is read alone for as long as it stays unchanged.

// The pause and the batch size are judgements, not measurements.
const (
	guestPause = 5 * time.Millisecond
	// guestBatch is the number of rows that are read between two checks that the file is unchanged.
	guestBatch = 256
	runAsOwner = "run Dowser as the file's owner, with the right to write to its folder"
)

var errCheckpoint = errors.New("the application rewrote the file during the read; if that keeps happening, " + runAsOwner)

func (p *sqlitePool) scanAsGuest(ctx context.Context, path string, s Statement, visit func([]tabular.Value) bool) ([]Column, error) {
	if !p.locksPerFile {
		if p.startedInWAL {
			return nil, fmt.Errorf("reading %s in WAL mode could leave its application unable to write: %s", p.path, runAsOwner)
		}
		return p.scanWith(ctx, p.db, s, visit)
	}
	file, err := os.Open(path) //nolint:gosec // the config names it
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if !inWALMode(file) {
		return p.scanWith(ctx, p.db, s, visit)
	}
	if !await(ctx, func() bool { return lockShared(file) }) {
		return nil, fmt.Errorf("%s is locked: its application must not use locking_mode=exclusive", p.path)
	}
	before, err := stableStat(ctx, file)
	if err != nil {
		return nil, err
	}
	if !exists(path + "-wal") {
		return p.scanAlone(ctx, before, s, visit)
	}
	if !await(ctx, func() bool { return exists(path + "-shm") }) {
		return nil, fmt.Errorf("%s has a -wal file but no -shm file: open it once with its application, or %s", p.path, runAsOwner)
	}
	return p.scanWith(ctx, p.db, s, visit)
}

// scanAlone passes on only rows that were read while the file was still as before.
// An application that starts meanwhile writes to its -wal file, and changes this one only at a checkpoint.
func (p *sqlitePool) scanAlone(ctx context.Context, before os.FileInfo, s Statement, visit func([]tabular.Value) bool) ([]Column, error) {
	var held [][]tabular.Value
	changed, wanted := false, true
	flush := func() bool {
		now, err := os.Stat(p.path)
		changed = err != nil || !os.SameFile(before, now) || !now.ModTime().Equal(before.ModTime())
		for _, row := range held {
			wanted = wanted && !changed && visit(row)
		}
		held = held[:0]
		return wanted
	}
	var hold func([]tabular.Value) bool
	if visit != nil {
		hold = func(row []tabular.Value) bool {
			held = append(held, slices.Clone(row))
			return len(held) < guestBatch || flush()
		}
	}
	columns, err := p.scanWith(ctx, p.immutable, s, hold)
	if wanted {
		flush()
	}
	if changed {
		return nil, fmt.Errorf("%s: %w", p.path, errCheckpoint)
	}
	return columns, err
}

// stableStat returns a file's state, after waiting until any further write would get a later modification time.
// It need not wait where there is a -wal file, since the file is then not read alone.
func stableStat(ctx context.Context, file *os.File) (os.FileInfo, error) {
	info, err := file.Stat()
	if err != nil || exists(file.Name()+"-wal") {
		return info, err
	}
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 { // Some file systems count in whole seconds.
		tick = time.Second
	}
	select {
	case <-time.After(min(tick, tick-time.Since(info.ModTime()))):
		return info, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// inWALMode reads the "read version" of the database header, at https://sqlite.org/fileformat.html.
func inWALMode(file *os.File) bool {
	const offset, wal = 19, 2
	var version [1]byte
	_, err := file.ReadAt(version[:], offset)
	return err == nil && version[0] == wal
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// await polls a condition that another process is about to make true.
func await(ctx context.Context, holds func() bool) bool {
	for deadline := time.Now().Add(busyTimeout); !holds(); time.Sleep(guestPause) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
