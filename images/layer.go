package images

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/google/renameio/v2"
)

// cached returns the layer made from those inputs, and has fill write it if the cache lacks it.
func (b *Builder) cached(what string, inputs []string, fill func(scratch string, out *tar.Writer) error) (v1.Layer, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q", what, inputs))
	file := filepath.Join(b.Cache, fmt.Sprintf("%s-%x.tar", b.Arch, key[:8]))
	if _, err := os.Stat(file); err == nil {
		return openLayer(file)
	}
	fmt.Fprintf(b.Progress, "Fetching %s for %s\n", what, b.Arch)
	scratch, err := os.MkdirTemp(b.Cache, "scratch")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := writeTar(file, func(out *tar.Writer) error { return fill(scratch, out) }); err != nil {
		return nil, err
	}
	return openLayer(file)
}

func writeTar(file string, fill func(*tar.Writer) error) error {
	return writeWhole(file, func(content io.Writer) error {
		out := tar.NewWriter(content)
		if err := fill(out); err != nil {
			return err
		}
		return out.Close()
	})
}

// writeWhole never leaves half a file, which k3s would import or a later build would trust.
func writeWhole(file string, write func(io.Writer) error) error {
	pending, err := renameio.NewPendingFile(file, renameio.WithPermissions(0o644), renameio.WithTempDir(filepath.Dir(file)))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if err := write(pending); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// addTree adds a folder's content as root's and readable by all, whatever the builder's umask and clock.
func addTree(out *tar.Writer, root string) error {
	files := os.DirFS(root)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		header := &tar.Header{Name: name, Mode: 0o755, ModTime: time.Unix(0, 0), Typeflag: tar.TypeDir}
		var content []byte
		switch entry.Type() {
		case fs.ModeDir:
		case fs.ModeSymlink:
			header.Typeflag = tar.TypeSymlink
			header.Linkname, err = fs.ReadLink(files, name)
		default:
			content, err = fs.ReadFile(files, name)
			header.Typeflag, header.Size = tar.TypeReg, int64(len(content))
		}
		if err = errors.Join(err, out.WriteHeader(header)); err != nil {
			return err
		}
		_, err = out.Write(content)
		return err
	})
}

func copyTar(out *tar.Writer, archive io.Reader, keep func(*tar.Header) bool) error {
	return eachEntry(archive, func(header *tar.Header, content io.Reader) error {
		if !keep(header) {
			return nil
		}
		if err := out.WriteHeader(header); err != nil {
			return err
		}
		_, err := io.Copy(out, content)
		return err
	})
}

func eachEntry(archive io.Reader, visit func(*tar.Header, io.Reader) error) error {
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(header, reader)
		}
		if err != nil {
			return err
		}
	}
}

// plainLayer is a tar file that stays uncompressed: a node would only spend time unpacking it, at
// every start of k3s.
type plainLayer struct {
	file   string
	digest v1.Hash
	size   int64
}

func openLayer(file string) (v1.Layer, error) {
	content, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	digest, size, err := v1.SHA256(content)
	return plainLayer{file, digest, size}, err
}

func (l plainLayer) Digest() (v1.Hash, error)             { return l.digest, nil }
func (l plainLayer) DiffID() (v1.Hash, error)             { return l.digest, nil }
func (l plainLayer) Size() (int64, error)                 { return l.size, nil }
func (l plainLayer) Compressed() (io.ReadCloser, error)   { return os.Open(l.file) }
func (l plainLayer) Uncompressed() (io.ReadCloser, error) { return os.Open(l.file) }
func (plainLayer) MediaType() (types.MediaType, error)    { return types.DockerUncompressedLayer, nil }
