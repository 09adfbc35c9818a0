//go:build !linux && !js

package llama

import "syscall"

// childAttributes keep a terminal's Ctrl-C from the server.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
