//go:build !linux

package memory

func (*segment) useHugePages() {}
