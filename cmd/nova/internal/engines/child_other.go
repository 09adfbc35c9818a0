//go:build !js

package engines

import "syscall"

// childAttributes give the worker a group of its own, so that it does not take a terminal's Ctrl-C for a crash.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
