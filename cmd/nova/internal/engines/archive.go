package engines

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// largestSourceFile is far above any that is wanted.
const largestSourceFile = 32 << 20

// archive is a repository at one commit, as a tarball with one folder at its top.
type archive struct {
	url    string
	wanted *regexp.Regexp
	// digest is that of sha256sum's lines for the wanted files, sorted. A forge does not promise the
	// same bytes for a tarball, only the same files.
	digest string
}

// fetch writes the wanted files into dir, and none unless all are as pinned.
func (a archive) fetch(ctx context.Context, dir string, report func(string)) error {
	tarball := transfer{url: a.url, path: filepath.Join(dir, "source.tar.gz"), report: report}
	if err := tarball.run(ctx); err != nil {
		return fmt.Errorf("download %s: %w", a.url, err)
	}
	defer os.Remove(tarball.path)
	files, err := a.read(tarball.path)
	if err != nil {
		return fmt.Errorf("unpack %s: %w", a.url, err)
	}
	var lines []string
	for name, content := range files {
		lines = append(lines, fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name))
	}
	slices.Sort(lines)
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "")))); got != a.digest {
		return fmt.Errorf("the files of %s have the digest %s, not the pinned %s, so they were thrown away", a.url, got, a.digest)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func (a archive) read(path string) (map[string][]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		if _, name, _ := strings.Cut(entry.Name, "/"); entry.Typeflag == tar.TypeReg && a.wanted.MatchString(name) {
			if files[name], err = io.ReadAll(io.LimitReader(entries, largestSourceFile)); err != nil {
				return nil, err
			}
		}
	}
}
