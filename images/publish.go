package images

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Reference is REGISTRY/IMAGE:TAG, as the chart puts it together.
func Reference(registry, image, tag string) (name.Tag, error) {
	reference, err := name.NewTag(registry+"/"+image+":"+tag, name.StrictValidation)
	if err != nil {
		return reference, fmt.Errorf("%w; write the registry like registry.example.net/nova, and the tag like 0.1.0", err)
	}
	return reference, nil
}

// WriteTarball writes one archive for k3s or containerd to import, with each shared layer once.
func WriteTarball(file string, images map[name.Tag]v1.Image) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return writeWhole(file, func(out io.Writer) error { return tarball.MultiWrite(images, out) })
}

// Push uploads each tag's images, one for each architecture, with the logins in Docker's or
// Podman's configuration.
func Push(ctx context.Context, images map[name.Tag][]v1.Image) error {
	compressed := compressor{}
	for tag, variants := range images {
		index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
		for _, variant := range variants {
			entry, err := compressed.entry(variant)
			if err != nil {
				return fmt.Errorf("compress %s: %w", tag, err)
			}
			index = mutate.AppendManifests(index, entry)
		}
		if err := remote.WriteIndex(tag, index, registryOptions(ctx)...); err != nil {
			return fmt.Errorf("push %s: %w", tag, err)
		}
	}
	return nil
}

// compressor keeps the compressed form of each layer, since images share them.
type compressor map[v1.Hash]v1.Layer

func (c compressor) entry(image v1.Image) (entry mutate.IndexAddendum, err error) {
	config, err := image.ConfigFile()
	if err != nil {
		return entry, err
	}
	var layers []v1.Layer
	for _, id := range config.RootFS.DiffIDs {
		if c[id] == nil {
			plain, err := image.LayerByDiffID(id)
			if err != nil {
				return entry, err
			}
			if c[id], err = tarball.LayerFromOpener(plain.Uncompressed); err != nil {
				return entry, err
			}
		}
		layers = append(layers, c[id])
	}
	if image, err = mutate.AppendLayers(empty.Image, layers...); err != nil {
		return entry, err
	}
	image, err = mutate.ConfigFile(image, config)
	return mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}}, err
}
