// Package prefetch asks the processor for memory that will be read soon.
//
// An index is far larger than the processor's caches, and one miss takes as long as some hundreds of
// instructions. But dozens of misses can be under way at once, so a search asks for all that it can foresee.
package prefetch

import "unsafe"

// Value fetches the start of *p.
func Value[T any](p *T) { lines(unsafe.Pointer(p), 1) }

// Slice fetches all of s.
func Slice[T any](s []T) {
	lines(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// String fetches all of s.
func String[S ~string](s S) { lines(unsafe.Pointer(unsafe.StringData(string(s))), uintptr(len(s))) }
