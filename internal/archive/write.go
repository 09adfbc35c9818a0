package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"filippo.io/age"
	"github.com/google/renameio/v2"
)

// Write puts the description first, so that a reader learns the format before anything else, and the checksums last.
func Write(out io.Writer, backup *Backup) error {
	if err := checkFiles(backup.Files); err != nil {
		return err
	}
	database, err := os.Open(backup.Database)
	if err != nil {
		return err
	}
	defer database.Close()
	info, err := database.Stat()
	if err != nil {
		return err
	}
	description := backup.Description
	description.Format = Format
	described, err := json.MarshalIndent(description, "", "  ")
	if err != nil {
		return err
	}

	buffered := bufio.NewWriterSize(out, 64<<10)
	compressed, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // The level is valid.
	entries := tar.NewWriter(compressed)
	var checksums bytes.Buffer
	add := func(name string, size int64, content io.Reader) {
		digest := sha256.New()
		if err == nil {
			err = entries.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: backup.Taken})
		}
		if err == nil {
			_, err = io.Copy(io.MultiWriter(entries, digest), content)
		}
		fmt.Fprintf(&checksums, "%x  %s\n", digest.Sum(nil), name)
	}
	addBytes := func(name string, content []byte) { add(name, int64(len(content)), bytes.NewReader(content)) }
	addBytes(descriptionName, append(described, '\n'))
	add(databaseName, info.Size(), database)
	for _, name := range slices.Sorted(maps.Keys(backup.Files)) {
		addBytes(name, backup.Files[name])
	}
	addBytes(checksumsName, checksums.Bytes())
	for _, finish := range []func() error{entries.Close, compressed.Close, buffered.Flush} {
		if err == nil {
			err = finish()
		}
	}
	return err
}

// checkFiles keeps a backup from being written that Read would refuse.
func checkFiles(files map[string][]byte) error {
	var total int64
	for name, content := range files {
		if !Holds(name) {
			return fmt.Errorf("a backup cannot hold a file named %q; rename it", name)
		}
		total += int64(len(content)) + costOf(name)
	}
	if total > maxFileBytes/2 {
		return errTooLarge
	}
	return nil
}

// Save stores what write writes, encrypted if there are recipients. The file appears whole or not at
// all, and only its owner can read it. Until then it has the same name behind a dot.
func Save(path string, recipients []age.Recipient, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // It does nothing after the rename.
	if err := encrypt(file, recipients, write); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	_ = Sync(filepath.Dir(path)) // Some shares cannot sync a folder.
	return nil
}

// Sync makes a file's content, or a folder's list of names, outlast a power cut.
func Sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
