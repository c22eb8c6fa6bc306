//go:build !linux

package testenv

import "os/exec"

// Confine does nothing here: only on Linux, in containers, do tests run as root.
func Confine(*exec.Cmd) {}

// HandOver does nothing here, for the same reason.
func HandOver(string) error { return nil }
