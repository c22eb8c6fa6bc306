//go:build !unix

package sqldb

import "os"

// isGuest is false on Windows, where a new file takes its rights from its folder and not from its creator.
func isGuest(string) bool { return false }

func lockShared(*os.File) bool { return false }
