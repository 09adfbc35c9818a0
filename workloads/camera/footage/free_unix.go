//go:build linux || darwin

package footage

import "syscall"

// nearlyFull is false for a folder that cannot be asked, whose writes will say why.
func nearlyFull(dir string) bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(dir, &disk) == nil && float64(disk.Bavail)*float64(disk.Bsize) < reserve
}
