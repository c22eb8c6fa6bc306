// Package folder reads the files of one directory tree and nothing outside
// it, and remembers enough of what it saw to notice a change.
package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/docs"
)

// MaxFileSize is above the largest OpenAPI descriptions that are published.
const MaxFileSize = 64 << 20

// The reasons for which a file is refused.
var (
	ErrOutside  = errors.New("it lies outside the source's folder")
	ErrHidden   = errors.New("it is a hidden file")
	ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)
	errSpecial  = errors.New("it is not a regular file")
)

// Folder is a directory tree. Names in it are slash-separated and relative.
// It is safe for concurrent use.
type Folder struct {
	dir  string
	root *os.Root
	seen *Snapshot
}

// Open opens dir. Whatever is looked at through it is noted in seen.
func Open(dir string, seen *Snapshot) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Folder{dir: dir, root: root, seen: seen}, nil
}

// Close releases the directory.
func (f *Folder) Close() { _ = f.root.Close() }

// Path returns a name as the operating system knows it, for messages.
func (f *Folder) Path(name string) string {
	return filepath.Join(f.dir, filepath.FromSlash(name))
}

// Name is the reverse of Path. It reports false for a file outside the folder.
func (f *Folder) Name(file string) (string, bool) {
	name, err := filepath.Rel(f.dir, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Stat describes a file, following links that stay inside the folder.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return nil, ErrOutside
	}
	_, unconfined := f.seen.Stat(f.Path(name))
	info, err := f.root.Stat(name)
	var failure *fs.PathError
	if !errors.As(err, &failure) {
		return info, err
	}
	if unconfined == nil {
		return nil, ErrOutside
	}
	return nil, failure.Err
}

// Read returns a file's bytes.
func (f *Folder) Read(name string) ([]byte, error) {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errSpecial
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// Referenced returns the text of a file that another one names. Hidden files
// are refused, since that is where a project keeps its secrets.
func (f *Folder) Referenced(name string) (string, error) {
	name = path.Clean(name)
	if fs.ValidPath(name) && strings.Contains("/"+name, "/.") {
		return "", ErrHidden
	}
	data, err := f.Read(name)
	if err != nil {
		return "", err
	}
	text, _ := docs.Decode(data)
	return text, nil
}

// Snapshot is the state of some files when they were first looked at.
// The zero value is empty and ready to use.
type Snapshot struct {
	mu    sync.Mutex
	files map[string]fs.FileInfo // nil for a file that was absent
	// deadline is when the same files will give other pages, or zero.
	deadline time.Time
}

// ExpireAt makes the snapshot count as changed from an instant on, such as
// the one at which a page is due to be published.
func (s *Snapshot) ExpireAt(instant time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deadline.IsZero() || instant.Before(s.deadline) {
		s.deadline = instant
	}
}

// Stat describes a file and adds it to the snapshot.
func (s *Snapshot) Stat(file string) (fs.FileInfo, error) {
	info, err := os.Stat(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[string]fs.FileInfo{}
	}
	if _, known := s.files[file]; !known {
		s.files[file] = info
	}
	return info, err
}

// Changed reports whether any of the files was since written, replaced,
// created or removed, or the snapshot has expired. A directory changes when
// its list of names does.
func (s *Snapshot) Changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.deadline.IsZero() && time.Now().After(s.deadline) {
		return true
	}
	for file, was := range s.files {
		if now, _ := os.Stat(file); !same(was, now) {
			return true
		}
	}
	return false
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
