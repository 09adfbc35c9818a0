package ffmpeg

import "syscall"

// childAttributes keep a terminal's Ctrl-C from FFmpeg, and end it even when nova is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
