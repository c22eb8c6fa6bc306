//go:build !linux

package heap

// UseHugePages does nothing on this system.
func UseHugePages[T any]([]T) {}
