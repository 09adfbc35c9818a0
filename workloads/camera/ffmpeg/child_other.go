//go:build !linux

package ffmpeg

import "syscall"

// childAttributes are none here. FFmpeg ends at its next write to a nova that was killed.
func childAttributes() *syscall.SysProcAttr { return nil }
