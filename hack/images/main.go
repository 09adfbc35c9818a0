// Command images builds Nova's container images. Run it through make images.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"nova.home.arpa/nova/images"
	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/internal/program"
)

type options struct {
	architectures            []string
	base, version, tag, push string
	out                      string
}

func main() {
	var o options
	command := &cobra.Command{
		Use:   "images [IMAGE...]",
		Short: "Build the named images, or all, into tarballs for k3s or into a registry",
		RunE: func(command *cobra.Command, names []string) error {
			return o.run(command.Context(), names, command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&o.architectures, "arch", []string{images.HostArch}, "amd64, arm64, or both with a comma")
	flags.StringVar(&o.base, "base", images.DefaultBase, "an image of that Debian release, or "+images.Debootstrap)
	flags.StringVar(&o.version, "version", "dev", "what the programs report")
	flags.StringVar(&o.tag, "tag", "", "the images' tag (default the chart's appVersion)")
	flags.StringVar(&o.push, "push", "", "push to this HOST/PATH instead of writing tarballs")
	flags.StringVar(&o.out, "out", filepath.Join("bin", "images"), "the folder for tarballs")
	os.Exit(program.Run(command))
}

func (o options) run(ctx context.Context, names []string, progress io.Writer) (err error) {
	if o.tag == "" {
		if o.tag, err = chartVersion(); err != nil {
			return err
		}
	}
	definitions, err := o.check(names)
	if err != nil {
		return program.Usagef("%w", err)
	}
	dir, err := cache.Dir()
	if err != nil {
		return err
	}
	pushed, tarballs := map[name.Tag][]v1.Image{}, map[string]map[name.Tag]v1.Image{}
	for _, arch := range slices.Compact(slices.Sorted(slices.Values(o.architectures))) {
		builder := images.Builder{Source: ".", Cache: filepath.Join(dir, "images"), Arch: arch, Base: o.base, Version: o.version, Progress: progress}
		for tag, definition := range definitions {
			if !definition.RunsOn(arch) {
				continue
			}
			image, err := builder.Build(ctx, definition)
			if err != nil {
				return err
			}
			file := o.tarball(definition, arch)
			if tarballs[file] == nil {
				tarballs[file] = map[name.Tag]v1.Image{}
			}
			tarballs[file][tag], pushed[tag] = image, append(pushed[tag], image)
		}
	}
	if o.push != "" {
		fmt.Fprintf(progress, "Pushing to %s. Install with --set image.registry=%[1]s --set-string image.tag=%s\n", o.push, o.tag)
		return images.Push(ctx, pushed)
	}
	for file, content := range tarballs {
		if err := images.WriteTarball(file, content); err != nil {
			return err
		}
		fmt.Fprintln(progress, "Wrote", file)
	}
	return nil
}

// check refuses a wrong call before minutes go into building.
func (o options) check(names []string) (map[name.Tag]images.Definition, error) {
	for _, arch := range o.architectures {
		if !slices.Contains(images.Architectures, arch) {
			return nil, fmt.Errorf("there are no images for %q; choose from %s", arch, strings.Join(images.Architectures, ", "))
		}
	}
	selected, err := images.Select(names...)
	if err != nil {
		return nil, err
	}
	registry := images.Registry
	if o.push != "" {
		registry = strings.TrimSuffix(o.push, "/")
	}
	definitions := map[name.Tag]images.Definition{}
	for _, definition := range selected {
		if len(names) > 0 && !slices.ContainsFunc(o.architectures, definition.RunsOn) {
			return nil, fmt.Errorf("%s exists only for amd64", definition.Name)
		}
		tag, err := images.Reference(registry, definition.Name, o.tag)
		if err != nil {
			return nil, err
		}
		definitions[tag] = definition
	}
	return definitions, nil
}

// tarball keeps the large images apart, as only nodes with a card, a screen or cameras need them.
func (o options) tarball(definition images.Definition, arch string) string {
	if definition.CUDA {
		arch += "-cuda"
	}
	if definition.Apart {
		arch += "-" + definition.Name
	}
	return filepath.Join(o.out, "nova-"+o.tag+"-"+arch+".tar")
}

func chartVersion() (string, error) {
	text, err := os.ReadFile(filepath.Join("charts", "nova", "Chart.yaml"))
	if err != nil {
		return "", fmt.Errorf("%w; run this at the top of Nova's checkout", err)
	}
	var chart struct {
		AppVersion string `json:"appVersion"`
	}
	err = yaml.Unmarshal(text, &chart)
	return chart.AppVersion, err
}
