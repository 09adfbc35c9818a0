//go:build !js

package extract

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// readOnly does not wait for a writer, should a file have become a pipe.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

// spool holds an upload in a file that has no name, so that nothing is left of it whatever happens.
func spool(upload io.Reader) (_ *io.SectionReader, release func(), _ error) {
	file, err := os.CreateTemp("", "nova-upload-")
	if err != nil {
		return nil, nil, err
	}
	var size int64
	if err = os.Remove(file.Name()); err == nil {
		size, err = io.Copy(file, upload)
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return io.NewSectionReader(file, 0, size), func() { file.Close() }, nil
}
