package images

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// packages is a layer with the files of those Debian packages that the base lacks. This machine's
// apt chooses, fetches and verifies them, by the base's own sources, keys and list of packages.
func (b *Builder) packages(ctx context.Context, names []string) (v1.Layer, error) {
	base, err := b.base.Digest()
	if err != nil {
		return nil, err
	}
	return b.cached(strings.Join(names, " and "), []string{base.Hex}, func(scratch string, out *tar.Writer) error {
		if err := b.prepareApt(scratch); err != nil {
			return err
		}
		for _, arguments := range [][]string{
			{"update", "--error-on=any"},
			append([]string{"install", "--download-only", "--no-install-recommends", "--yes"}, names...),
		} {
			apt := exec.CommandContext(ctx, "apt-get", arguments...)
			apt.Env = append(os.Environ(), "APT_CONFIG="+filepath.Join(scratch, "apt.conf"))
			if _, err := output(apt); err != nil {
				return err
			}
		}
		archives, err := filepath.Glob(filepath.Join(scratch, "var/cache/apt/archives/*.deb"))
		for _, archive := range archives {
			err = errors.Join(err, copyOutput(out, exec.CommandContext(ctx, "dpkg-deb", "--fsys-tarfile", archive)))
		}
		return err
	})
}

// aptFiles are the base's files that apt reads, and signedBy names a key by its path in the base.
var (
	aptFiles = regexp.MustCompile(`^(var/lib/dpkg/status|etc/apt/sources\.list(\.d/[^/]+)?|etc/apt/trusted\.gpg\.d/[^/]+)$`)
	signedBy = regexp.MustCompile(`(?m)^Signed-By:.*\n`)
)

// prepareApt makes dir a root for apt, which then neither reads nor changes this machine's.
func (b *Builder) prepareApt(dir string) error {
	for _, folder := range []string{
		"etc/apt/apt.conf.d", "etc/apt/preferences.d", "etc/apt/sources.list.d", "etc/apt/trusted.gpg.d",
		"var/cache/apt/archives/partial", "var/lib/apt/lists/partial", "var/lib/dpkg",
	} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			return err
		}
	}
	files := mutate.Extract(b.base)
	defer files.Close()
	err := eachEntry(files, func(header *tar.Header, content io.Reader) error {
		name := path.Clean(header.Name)
		if header.Typeflag != tar.TypeReg || !aptFiles.MatchString(name) {
			return nil
		}
		text, err := io.ReadAll(content)
		return errors.Join(err, os.WriteFile(filepath.Join(dir, name), signedBy.ReplaceAll(text, nil), 0o644))
	})
	config := fmt.Appendf(nil, `Dir "%s"; Dir::State::status "%[1]s/var/lib/dpkg/status";
APT::Architecture "%s"; APT::Architectures "%[2]s"; Acquire::Languages "none"; Acquire::Retries "3";
`, dir, b.Arch)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "apt.conf"), config, 0o644))
}

// copyOutput adds the archive that a command prints, less manuals and translations.
func copyOutput(out *tar.Writer, command *exec.Cmd) error {
	archive, err := output(command)
	if err != nil {
		return err
	}
	return copyTar(out, bytes.NewReader(archive), func(header *tar.Header) bool {
		name := path.Clean(header.Name)
		return name != "." && !slices.ContainsFunc([]string{"usr/share/man/", "usr/share/info/", "usr/share/locale/"},
			func(folder string) bool { return strings.HasPrefix(name, folder) })
	})
}
