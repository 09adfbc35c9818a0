// Package images defines Nova's container images, each as a base plus layers, and builds them
// without a container engine. Nothing from an image is run, so one machine builds for any other.
package images

import (
	"fmt"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/runtimes"
)

// The base, and the versions that come with it.
const (
	suite       = "trixie"
	DefaultBase = "debian:" + suite + "-slim"
	python      = "3.13"
	// wheelPlatform is the newest glibc that uv has a name for, and the base's is newer still.
	wheelPlatform = "manylinux_2_40"
)

// Registry is the chart's default. No server answers there: its images are imported.
const Registry = "nova.home.arpa"

// Architectures are those that images are built for.
var Architectures = []string{"amd64", "arm64"}

// Definition lists an image's layers, the one that changes least first.
type Definition struct {
	Name string
	// Packages come from the base's Debian release, with all that they depend on.
	Packages []string
	// LibraryDirs, under the architecture's library folder, hold what a package's scripts would have linked into it.
	LibraryDirs []string
	// Lock names the Python environment in workloads/speech/locks, if there is one.
	Lock    string
	Program Program
	// Root images run as root; all others as user 65532.
	Root bool
	// CUDA images exist only for amd64. Their libraries are wheels, and the node lends the driver.
	CUDA bool
	// Apart gives a large image that few nodes need a tarball of its own.
	Apart bool
	// OnRequest images are built only when they are named.
	OnRequest bool
}

// Program is the image's entry point.
type Program struct {
	Name, Package string
	Cgo           bool
}

var nova = Program{Name: "nova", Package: "./cmd/nova"}

// All lists every image that the chart and the operator ask for, apart from llama.cpp's own.
var All = []Definition{
	{Name: "nova", Packages: []string{"ca-certificates"}, Program: nova},
	// With cgo, it shares the compiled Kubernetes libraries with the node agent.
	{Name: "operator", Packages: []string{"ca-certificates"}, Program: Program{Name: "nova-operator", Package: "./cmd", Cgo: true}},
	{Name: "nodeagent", Root: true, Program: Program{Name: "nova-nodeagent", Package: "./cmd/nova-nodeagent", Cgo: true}},
	{
		Name: "satellite", Packages: []string{"libasound2t64", "libpulse0", "libspeexdsp1"},
		Program: Program{Name: "nova-satellite", Package: "./cmd/nova-satellite", Cgo: true},
	},
	// Cage is a Wayland compositor for one window, and seatd hands it a node's screen and touch devices.
	{Name: "kiosk", Packages: []string{"cage", "chromium", "fonts-dejavu-core", "seatd", "tini"}, Program: nova, Apart: true},
	{Name: "camera", Packages: []string{"ffmpeg"}, LibraryDirs: []string{"blas", "lapack"}, Program: nova, Apart: true},
	speech(runtimes.Whisper, false),
	speech(runtimes.Piper, false),
	speech(runtimes.Moonshine, false),
	speech(runtimes.Nemotron, false),
	speech(runtimes.SherpaSpeaker, false),
	speech(runtimes.Resemblyzer, false),
	speech(runtimes.ONNXEmbedding, false),
	speech(runtimes.FasterWhisper, false),
	speech(runtimes.FasterWhisper+"-cuda", true),
	speech(runtimes.Kokoro, false),
	pytorch(runtimes.Qwen3TTS),
	pytorch(runtimes.DotsTTS),
	pytorch(runtimes.GPTSoVITS),
}

func speech(lock string, cuda bool) Definition {
	return Definition{Name: "speech-" + lock, Packages: []string{"ca-certificates", "python" + python}, Lock: lock, Program: nova, CUDA: cuda}
}

// pytorch is an image of several gigabytes, which serves both the CPU and a card.
func pytorch(lock string) Definition {
	definition := speech(lock, true)
	definition.Apart, definition.OnRequest = true, true
	return definition
}

// RunsOn reports whether the image exists for an architecture.
func (d Definition) RunsOn(arch string) bool { return !d.CUDA || arch == "amd64" }

// Select returns the named images, or all the usual ones when none is named.
func Select(names ...string) ([]Definition, error) {
	var known []string
	for _, definition := range All {
		known = append(known, definition.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no image named %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(d Definition) bool {
		return (len(names) > 0 || d.OnRequest) && !slices.Contains(names, d.Name)
	}), nil
}
