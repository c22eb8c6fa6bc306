package folder

import (
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
)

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
		if now, _ := os.Stat(file); !runner.SameFileVersion(was, now) {
			return true
		}
	}
	return false
}
