//go:build !linux

package dbtest

import "syscall"

// Only Linux containers run tests as root; elsewhere servers run as the caller.

func handOver(string) error { return nil }

func unprivileged() *syscall.SysProcAttr { return nil }
