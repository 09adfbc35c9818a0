//go:build !linux && !js

package child

import "syscall"

// Attributes keep a terminal's Ctrl-C from the child.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
