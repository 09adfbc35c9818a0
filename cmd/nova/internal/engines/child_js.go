package engines

import "syscall"

// childAttributes are none in a browser, which starts no process.
func childAttributes() *syscall.SysProcAttr { return nil }
