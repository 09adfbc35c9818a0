package child

import "syscall"

// Attributes keep a terminal's Ctrl-C from the child, and end it even when nova is killed, so
// that it never goes on holding a card or a device.
func Attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
