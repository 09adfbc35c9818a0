package child

import "syscall"

// Attributes are none in a browser, which starts no process.
func Attributes() *syscall.SysProcAttr { return nil }
