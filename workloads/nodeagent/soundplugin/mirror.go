package soundplugin

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// Every ALSA device has this major number and one of these minors.
const (
	alsaMajor  = 116
	alsaMinors = 256
)

// mirror is a directory of the plugin's own device nodes.
//
// A container's devices are fixed when it starts, while a replugged card comes back as new nodes,
// often with other numbers. So a pod is granted every ALSA number beforehand, and mounts a copy of
// /dev/snd that is kept current. The copy also exists before the host has any card, and opens for
// any user, so that pods need not know each host's audio group.
type mirror struct {
	loan
	source, dir string
}

func (m mirror) live() string { return filepath.Join(m.dir, m.folder) }

func (m mirror) grant(minor int) string { return filepath.Join(m.dir, "grants", strconv.Itoa(minor)) }

// prepare keeps what an earlier run made, which running pods have mounted.
func (m mirror) prepare() error {
	err := errors.Join(
		os.MkdirAll(m.live(), 0o755),
		os.MkdirAll(filepath.Dir(m.grant(0)), 0o700),
		// The host's own users must not reach a microphone through the copy.
		os.Chmod(m.dir, 0o700),
	)
	for minor := 0; minor < alsaMinors && err == nil; minor++ {
		if err = makeNode(m.grant(minor), unix.Mkdev(alsaMajor, uint32(minor)), 0); errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	if err != nil {
		return fmt.Errorf("prepare %s, which must be writable by a privileged root: %w", m.dir, err)
	}
	return nil
}

// refresh makes the copy match the source.
func (m mirror) refresh() (err error) {
	wanted, present := nodes(m.source), nodes(m.live())
	maps.DeleteFunc(wanted, func(name string, _ uint64) bool { return !m.names.MatchString(name) })
	for name, number := range present {
		if wanted[name] != number {
			err = errors.Join(err, os.Remove(filepath.Join(m.live(), name)))
		}
	}
	for name, number := range wanted {
		if present[name] != number {
			err = errors.Join(err, makeNode(filepath.Join(m.live(), name), number, 0o666))
		}
	}
	return err
}

// nodes returns a directory's character devices by name. A host without cards has no /dev/snd.
func nodes(dir string) map[string]uint64 {
	numbers := map[string]uint64{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var stat unix.Stat_t
		if unix.Lstat(filepath.Join(dir, entry.Name()), &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFCHR {
			numbers[entry.Name()] = stat.Rdev
		}
	}
	return numbers
}

func makeNode(path string, number uint64, mode fs.FileMode) error {
	if err := unix.Mknod(path, unix.S_IFCHR, int(number)); err != nil {
		return &fs.PathError{Op: "mknod", Path: path, Err: err}
	}
	return os.Chmod(path, mode)
}
