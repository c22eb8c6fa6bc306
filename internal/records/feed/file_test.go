package feed

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/runner"
)

func fileCategory(t *testing.T) File {
	t.Helper()
	return File{Path: filepath.Join(t.TempDir(), "people.csv"), Schema: backendtest.PlainSchema(), StartsEmpty: true}
}

func save(t *testing.T, path, rows string) {
	t.Helper()
	if err := os.WriteFile(path, []byte("id,name,email,code,orgs\n"+rows), 0o600); err != nil {
		t.Error(err)
	}
}

func TestFileIsReloadedAndABadOneChangesNothing(t *testing.T) {
	t.Parallel()
	c := fileCategory(t)
	r := run(t, c)
	r.awaitFailure("people.csv")

	save(t, c.Path, "1,Sam,,,a\n")
	r.awaitFound("sam", "1")

	save(t, c.Path, "2,Sam,,,a\n3,\"Pia\n")
	r.awaitFailure("people.csv:3: a cell starts with a quote")
	r.expect("sam", "1")
	if err := r.source.Usable(); err != nil {
		t.Errorf("the last good load is not served: %v", err)
	}

	save(t, c.Path, "2,Sam,,,a\n")
	r.awaitFound("sam", "2")
}

func TestAnEmptyFileDoesNotEmptyACategory(t *testing.T) {
	t.Parallel()
	c := fileCategory(t)
	c.Path += ".jsonl"
	r := newRig(t, c)
	for _, step := range []struct {
		text, found string
		err         error
	}{
		{"", "", nil},
		{`{"id": 1, "name": "Sam", "orgs": []}`, "1", nil},
		{"", "1", datafile.ErrEmptyJSON},
		{"[]", "", nil},
	} {
		if err := os.WriteFile(c.Path, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := r.once(); !errors.Is(err, step.err) {
			t.Errorf("%q gives %v, want %v", step.text, err, step.err)
		}
		r.expect("sam", step.found)
	}
}

func TestFileReplacedByOneOfTheSameSizeAndTime(t *testing.T) {
	t.Parallel()
	c := fileCategory(t)
	save(t, c.Path, "1,Sam,,,a\n")
	r := run(t, c)
	save(t, c.Path+".new", "2,Sam,,,a\n")
	old, err := os.Stat(c.Path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Chtimes(c.Path+".new", old.ModTime(), old.ModTime()), os.Rename(c.Path+".new", c.Path)); err != nil {
		t.Fatal(err)
	}
	r.awaitFound("sam", "2")
}

func TestFileThatChangesDuringTheReadIsNotUsed(t *testing.T) {
	t.Parallel()
	c := fileCategory(t)
	save(t, c.Path, "1,Sam,,,a\n")
	r := newRig(t, c)
	rows := "1,Sam,,,a\n"
	r.onRow.Store(new(func() {
		rows += "\n"
		save(t, c.Path, rows)
	}))
	if err := r.once(); !errors.Is(err, runner.ErrStillChanging) {
		t.Errorf("got %v", err)
	}
	r.expect("sam", "")
}

func TestFolderInPlaceOfAFile(t *testing.T) {
	t.Parallel()
	c := fileCategory(t)
	if err := os.Mkdir(c.Path, 0o700); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, c)
	if err := r.once(); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}
