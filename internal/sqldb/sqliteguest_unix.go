//go:build unix

package sqldb

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// isGuest reports whether files that this process created beside a database
// would have other rights than the database has, or could not be created at all.
func isGuest(path string) bool {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return false // SQLite will say what is wrong.
	}
	otherGroupWrites := stat.Mode&unix.S_IWGRP != 0 && int(stat.Gid) != os.Getegid()
	return int(stat.Uid) != os.Geteuid() || otherGroupWrites || unix.Access(filepath.Dir(path), unix.W_OK) != nil
}

// lockShared tries to take the lock that SQLite's readers hold, until the file is closed. It works only on Linux.
func lockShared(file *os.File) bool {
	const (
		setFileLock             = 37 // F_OFD_SETLK, a name that other systems lack
		sharedFirst, sharedSize = 0x40000002, 510
	)
	return unix.FcntlFlock(file.Fd(), setFileLock, &unix.Flock_t{Type: unix.F_RDLCK, Start: sharedFirst, Len: sharedSize}) == nil
}
