//go:build amd64 || arm64

package prefetch

import "unsafe"

// lines fetches each cache line that a range touches, and does not wait for them. It cannot fault.
//
//go:noescape
func lines(start unsafe.Pointer, bytes uintptr)
