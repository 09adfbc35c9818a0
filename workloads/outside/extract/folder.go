package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	maxFolderFiles = 20_000
	// settled is how long ago a file must have been written for it to count as whole.
	settled = 2 * time.Second
)

// hidden matches what computers and network disks keep beside people's files.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || slices.Contains([]string{"@eaDir", "#recycle", "#snapshot", "@Recycle", "$RECYCLE.BIN", "lost+found", "__MACOSX"}, name)
}

func escaped(name string) string { return (&url.URL{Path: name}).EscapedPath() }

// cause leaves out the path, which may be nobody's business.
func cause(err error) error {
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return failure.Err
	}
	return err
}

func openFolder(folder string) (*os.Root, error) {
	root, err := os.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, status.Error(codes.NotFound, "it is not there; check its path, and that its disk is mounted")
	} else if err != nil {
		return nil, status.Errorf(codes.FailedPrecondition, "it cannot be opened: %v", cause(err))
	}
	return root, nil
}

// ListFolder implements ExtractService. It follows no symbolic link.
func (s *Service) ListFolder(ctx context.Context, request *outsidev1.ListFolderRequest) (*outsidev1.ListFolderResponse, error) {
	root, err := openFolder(request.GetFolder())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	listed := &outsidev1.ListFolderResponse{}
	for waiting := []string{"."}; len(waiting) > 0; waiting = waiting[1:] {
		files, folders, err := readFolder(root, waiting[0])
		switch {
		case ctx.Err() != nil:
			return nil, status.FromContextError(ctx.Err()).Err()
		case err != nil && waiting[0] == ".":
			return nil, err
		case err != nil:
			listed.Unknown = append(listed.Unknown, escaped(waiting[0]))
		}
		if listed.Files, waiting = append(listed.Files, files...), append(waiting, folders...); len(listed.GetFiles()) > maxFolderFiles {
			return nil, status.Errorf(codes.FailedPrecondition, "it has over %d documents; watch the folders in it that matter", maxFolderFiles)
		}
	}
	return listed, nil
}

func readFolder(root *os.Root, folder string) (files []*outsidev1.FolderFile, folders []string, err error) {
	var entries []fs.DirEntry
	opened, err := root.OpenFile(folder, readOnly, 0)
	if err == nil {
		defer opened.Close()
		entries, err = opened.ReadDir(-1)
	}
	if err != nil {
		return nil, nil, status.Errorf(codes.FailedPrecondition, "it cannot be read: %v", cause(err))
	}
	if len(entries) == 0 {
		return nil, nil, status.Error(codes.NotFound, "it is empty, as it would be if its disk were not mounted")
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case hidden(entry.Name()):
		case entry.IsDir():
			folders = append(folders, name)
		case entry.Type().IsRegular() && formatOf(name) != "":
			file := &outsidev1.FolderFile{Path: escaped(name), Fresh: true}
			if about, err := entry.Info(); err == nil {
				// Its mode is there so that a file is tried again once it has been made readable.
				file.Revision = fmt.Sprintf("%d %d %o", about.Size(), about.ModTime().UnixNano(), about.Mode())
				file.Fresh = time.Since(about.ModTime()).Abs() < settled
			}
			files = append(files, file)
		}
	}
	return files, folders, nil
}

// ExtractFile implements ExtractService. Nothing outside the folder can be opened, whatever has been linked since it was listed.
func (s *Service) ExtractFile(ctx context.Context, request *outsidev1.ExtractFileRequest) (*outsidev1.ExtractFileResponse, error) {
	name, err := url.PathUnescape(request.GetPath())
	if err != nil || formatOf(name) == "" {
		return nil, errFormat
	}
	root, err := openFolder(request.GetFolder())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, readOnly, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, unfit("Nova may not read it; let Nova's user read the file")
	} else if err != nil {
		return nil, status.Errorf(codes.NotFound, "it cannot be opened: %v", cause(err))
	}
	defer file.Close()
	about, err := file.Stat()
	if err != nil || !about.Mode().IsRegular() {
		return nil, status.Error(codes.NotFound, "it is no longer a file")
	}
	disk := &watchedDisk{ReaderAt: file}
	extract, err := s.extract(ctx, formatOf(name), io.NewSectionReader(disk, 0, about.Size()))
	if disk.err != nil {
		return nil, status.Errorf(codes.Aborted, "its disk failed: %v", cause(disk.err))
	} else if err != nil {
		return nil, err
	}
	return &outsidev1.ExtractFileResponse{Extract: extract}, nil
}

// watchedDisk tells a disk that went away from a file that is damaged.
type watchedDisk struct {
	io.ReaderAt
	err error
}

func (d *watchedDisk) ReadAt(into []byte, offset int64) (int, error) {
	n, err := d.ReaderAt.ReadAt(into, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		d.err = err
	}
	return n, err
}
