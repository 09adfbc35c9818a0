package archive

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// maxFileBytes bounds all but the database, which alone is not held in memory.
const maxFileBytes = 256 << 20

// costOf is what a name takes of maxFileBytes, which so bounds the number of files too.
func costOf(name string) int64 { return int64(len(name)) + 2048 }

var errTooLarge = errors.New("the manifests and secrets are larger than a backup can hold")

// Read reads a whole archive and checks it against its checksums. It writes one file, the database,
// at a path that must be free, so no name in an archive decides what is written. After an error
// the caller removes that file.
func Read(in io.Reader, database string) (*Backup, error) {
	compressed, err := gzip.NewReader(in)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) {
		return nil, errors.New("it is not a Nova backup, which is a gzipped tar or one that age has encrypted")
	}
	if err != nil {
		return nil, damaged(err)
	}
	r := reading{backup: &Backup{Database: database, Files: map[string][]byte{}}, digests: map[string]string{}, room: maxFileBytes}
	for entries := tar.NewReader(compressed); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, damaged(err)
		}
		if err := r.take(header, entries); err != nil {
			return nil, err
		}
	}
	// Gzip and age each vouch for their content only at its end.
	if _, err := io.Copy(io.Discard, io.LimitReader(compressed, r.room)); err != nil {
		return nil, damaged(err)
	}
	return r.backup, r.verify()
}

// damaged leaves alone what a disk reports, such as that it is full.
func damaged(err error) error {
	if _, fromDisk := errors.AsType[*fs.PathError](err); fromDisk || err == nil {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short; copy it again, or use an earlier backup")
	}
	return fmt.Errorf("it is damaged (%w); copy it again, or use an earlier backup", err)
}

type reading struct {
	backup    *Backup
	digests   map[string]string
	checksums string
	room      int64
}

func (r *reading) take(header *tar.Header, content io.Reader) error {
	// Tar puts folders and "./" into a backup that was unpacked and packed again.
	name := strings.TrimPrefix(header.Name, "./")
	if r.room -= costOf(name); r.room < 0 || name != databaseName && header.Size > r.room {
		return errTooLarge
	}
	switch {
	case header.Typeflag == tar.TypeDir:
		return nil
	case header.Typeflag != tar.TypeReg, !Holds(name) && name != descriptionName && name != databaseName && name != checksumsName:
		return fmt.Errorf("it holds %q, which has no place in a Nova backup", header.Name)
	case r.digests[name] != "":
		return fmt.Errorf("it holds %q twice", name)
	}
	digest := sha256.New()
	content = io.TeeReader(content, digest)
	defer func() { r.digests[name] = fmt.Sprintf("%x", digest.Sum(nil)) }()
	if name == databaseName {
		return damaged(create(r.backup.Database, content))
	}
	r.room -= header.Size
	whole, err := io.ReadAll(content)
	switch {
	case err != nil:
		return damaged(err)
	case name == descriptionName:
		return r.describe(whole)
	case name == checksumsName:
		r.checksums = string(whole)
	default:
		r.backup.Files[name] = whole
	}
	return nil
}

func create(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func (r *reading) describe(text []byte) error {
	// A later format may give the other fields other types.
	var lasting struct{ Format int }
	if json.Unmarshal(text, &lasting) == nil && lasting.Format > Format {
		return fmt.Errorf("it has format %d, and this Nova reads only format %d; run the newer Nova", lasting.Format, Format)
	}
	return damaged(json.Unmarshal(text, &r.backup.Description))
}

func (r *reading) verify() error {
	for _, name := range []string{descriptionName, databaseName, checksumsName} {
		if r.digests[name] == "" {
			return fmt.Errorf("it is not a whole Nova backup, as it lacks %s", name)
		}
	}
	delete(r.digests, checksumsName)
	for line := range strings.Lines(r.checksums) {
		digest, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
		name = strings.TrimPrefix(name, "./")
		if r.digests[name] != digest {
			return damaged(fmt.Errorf("%q is missing or does not match its checksum", name))
		}
		delete(r.digests, name)
	}
	for name := range r.digests {
		return damaged(fmt.Errorf("%q has no checksum", name))
	}
	return nil
}
