package llama

import "syscall"

// childAttributes keep a terminal's Ctrl-C from the server, and end it even when nova is killed, so
// that it never goes on holding a card's memory.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
