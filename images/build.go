package images

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

const (
	programDir      = "usr/local/bin"
	environmentsDir = "opt/nova/environments"
)

// machines are the names that compilers and wheels have for each architecture.
var machines = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

// Builder builds images for one architecture, and each layer only once.
type Builder struct {
	// Source is Nova's checkout, and Cache a folder that keeps layers between runs.
	Source, Cache string
	// Arch is one of Architectures.
	Arch string
	// Base is an image reference, or Debootstrap.
	Base string
	// Version is what the programs report.
	Version  string
	Progress io.Writer

	base     v1.Image
	programs map[Program]v1.Layer
}

// Build returns an image whose layers are files in the cache.
func (b *Builder) Build(ctx context.Context, definition Definition) (v1.Image, error) {
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	layers, err := b.layers(ctx, definition)
	if err != nil {
		return nil, fmt.Errorf("build %s for %s: %w", definition.Name, b.Arch, err)
	}
	image, err := mutate.AppendLayers(b.base, layers...)
	if err != nil {
		return nil, err
	}
	return mutate.Config(image, b.config(definition))
}

func (b *Builder) prepare(ctx context.Context) (err error) {
	if b.base != nil {
		return nil
	}
	// apt and go build take paths from folders other than this one.
	if b.Cache, err = filepath.Abs(b.Cache); err != nil {
		return err
	}
	if err := os.MkdirAll(b.Cache, 0o755); err != nil {
		return err
	}
	b.programs = map[Program]v1.Layer{}
	b.base, err = b.loadBase(ctx)
	return err
}

func (b *Builder) layers(ctx context.Context, definition Definition) (layers []v1.Layer, err error) {
	add := func(layer v1.Layer, failure error) { layers, err = append(layers, layer), failure }
	if len(definition.Packages) > 0 {
		add(b.packages(ctx, definition.Packages))
	}
	if err == nil && definition.Lock != "" {
		add(b.environment(ctx, definition.Lock))
	}
	if err == nil {
		add(b.program(ctx, definition.Program))
	}
	return layers, err
}

func (b *Builder) config(definition Definition) v1.Config {
	config := v1.Config{
		Entrypoint: []string{"/" + programDir + "/" + definition.Program.Name},
		User:       "65532:65532",
		Env: []string{
			"PATH=/usr/local/bin:/usr/bin",
			// No package's scripts run, so nothing has gathered these into /etc/ssl.
			"SSL_CERT_DIR=/usr/share/ca-certificates/mozilla",
		},
		Labels: map[string]string{"org.opencontainers.image.title": definition.Name, "org.opencontainers.image.version": b.Version},
	}
	if len(definition.LibraryDirs) > 0 {
		libraries := "/usr/lib/" + map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[b.Arch] + "-linux-gnu/"
		config.Env = append(config.Env, "LD_LIBRARY_PATH="+libraries+strings.Join(definition.LibraryDirs, ":"+libraries))
	}
	if definition.Root {
		config.User = "0:0"
	}
	if definition.Lock != "" {
		config.Env = append(config.Env, "NOVA_ENVIRONMENTS=/"+environmentsDir)
	}
	return config
}

// environment is a virtual environment on the base's Python, with exactly the lock's wheels.
func (b *Builder) environment(ctx context.Context, name string) (v1.Layer, error) {
	lock := filepath.Join(b.Source, "workloads", "speech", "locks", name+".txt")
	pinned, err := os.ReadFile(lock)
	if err != nil {
		return nil, err
	}
	return b.cached("the "+name+" environment", []string{python, string(pinned)}, func(scratch string, out *tar.Writer) error {
		dir := filepath.Join(scratch, environmentsDir, name)
		if _, err := output(exec.CommandContext(ctx, "uv", "pip", "install", "--quiet", "--no-config", "--no-cache",
			"--python-version", python, "--python-platform", machines[b.Arch]+"-"+wheelPlatform,
			"--require-hashes", "--no-deps", "--only-binary", ":all:", "--requirement", lock,
			"--target", filepath.Join(dir, "lib", "python"+python, "site-packages"))); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "pyvenv.cfg"), []byte("home = /usr/bin\ninclude-system-site-packages = false\n"), 0o644); err != nil {
			return err
		}
		if err := os.Mkdir(filepath.Join(dir, "bin"), 0o755); err != nil {
			return err
		}
		if err := os.Symlink("/usr/bin/python"+python, filepath.Join(dir, "bin", "python")); err != nil {
			return err
		}
		return addTree(out, scratch)
	})
}

// program uses the flags of make build, so that the two share Go's cache.
func (b *Builder) program(ctx context.Context, program Program) (v1.Layer, error) {
	if layer := b.programs[program]; layer != nil {
		return layer, nil
	}
	fmt.Fprintf(b.Progress, "Compiling %s for %s\n", program.Name, b.Arch)
	root := filepath.Join(b.Cache, b.Arch+"-"+program.Name)
	build := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -w -X nova.home.arpa/nova/internal/version.Version="+b.Version,
		"-o", filepath.Join(root, programDir, program.Name), program.Package)
	settings, err := b.compilerSettings(program)
	if err != nil {
		return nil, err
	}
	build.Dir, build.Env = b.Source, append(os.Environ(), settings...)
	if _, err := output(build); err != nil {
		return nil, err
	}
	if err := writeTar(root+".tar", func(out *tar.Writer) error { return addTree(out, root) }); err != nil {
		return nil, err
	}
	b.programs[program], err = openLayer(root + ".tar")
	return b.programs[program], err
}

func (b *Builder) compilerSettings(program Program) ([]string, error) {
	settings := []string{"GOOS=linux", "GOARCH=" + b.Arch}
	if !program.Cgo {
		return append(settings, "CGO_ENABLED=0"), nil
	}
	if b.Arch != HostArch {
		compiler := machines[b.Arch] + "-linux-gnu-gcc"
		if _, err := exec.LookPath(compiler); err != nil {
			return nil, fmt.Errorf("%s needs the C compiler %s; install the package gcc-%s-linux-gnu",
				program.Name, compiler, strings.ReplaceAll(machines[b.Arch], "_", "-"))
		}
		settings = append(settings, "CC="+compiler)
	}
	return append(settings, "CGO_ENABLED=1"), nil
}

// output runs a command, and gives its complaints with a failure.
func output(command *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command.Args[0], err, bytes.TrimSpace(complaints.Bytes()))
	}
	return printed, nil
}
