package images

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Debootstrap is a base that installs the same Debian release from its packages, for a machine that
// reaches no image registry.
const Debootstrap = "debootstrap"

// HostArch is the architecture that needs no cross compiler.
const HostArch = runtime.GOARCH

func (b *Builder) loadBase(ctx context.Context) (v1.Image, error) {
	load := b.pull
	if b.Base == Debootstrap {
		load = b.debootstrap
	}
	layer, err := load(ctx)
	if err != nil {
		return nil, fmt.Errorf("get the base %s for %s: %w", b.Base, b.Arch, err)
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: b.Arch, RootFS: v1.RootFS{Type: "layers"}})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// pull keeps the base's files as one layer, and none of its settings.
func (b *Builder) pull(ctx context.Context) (v1.Layer, error) {
	reference, err := name.ParseReference(b.Base)
	if err != nil {
		return nil, err
	}
	image, err := remote.Image(reference, append(registryOptions(ctx), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: b.Arch}))...)
	if err != nil {
		return nil, fmt.Errorf("%w; without a registry, use the base %s", err, Debootstrap)
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	if config.Architecture != b.Arch {
		return nil, fmt.Errorf("it exists only for %s", config.Architecture)
	}
	return b.cached("the base", []string{fmt.Sprint(config.RootFS.DiffIDs)}, func(_ string, out *tar.Writer) error {
		files := mutate.Extract(image)
		defer files.Close()
		return copyTar(out, files, func(*tar.Header) bool { return true })
	})
}

func (b *Builder) debootstrap(ctx context.Context) (v1.Layer, error) {
	return b.cached("the base", []string{Debootstrap, suite}, func(scratch string, out *tar.Writer) error {
		if os.Geteuid() != 0 || b.Arch != HostArch {
			return errors.New("debootstrap needs root, and builds only for this machine's architecture")
		}
		// In namespaces of its own, what it mounts is gone before the folder is read or deleted.
		root := filepath.Join(scratch, "root")
		if _, err := output(exec.CommandContext(ctx, "unshare", "--mount", "--pid", "--fork", "--kill-child",
			"sh", "-c", `exec debootstrap --variant=minbase "$@" >&2`, "sh", suite, root)); err != nil {
			return err
		}
		pack := exec.CommandContext(ctx, "tar", "--create", "--numeric-owner", "--directory", root,
			"--exclude=./dev/*", "--exclude=./var/cache/apt/*", "--exclude=./var/lib/apt/lists/*", "--exclude=./var/log/*",
			"--exclude=./etc/hostname", "--exclude=./etc/resolv.conf", ".")
		return copyOutput(out, pack)
	})
}

func registryOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}
