package engines

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/workloads/speech"
)

// environmentsVariable names a folder that has one environment for each lock, as an image ships them.
const environmentsVariable = "NOVA_ENVIRONMENTS"

// installation is all that a worker needs on disk.
type installation struct {
	python, source, model string
	// env tells it where to find whatever else its runtime needs.
	env []string
}

// Prepare fetches all that the engine needs, and tells report how that goes. Once it has succeeded,
// neither it nor the worker uses the network again.
func Prepare(ctx context.Context, spec Spec, report func(string)) error {
	_, err := install(ctx, spec, report)
	return err
}

// PrepareEnvironment installs only the runtime's packages.
func PrepareEnvironment(ctx context.Context, spec Spec, report func(string)) error {
	if err := spec.Check(); err != nil {
		return err
	}
	_, err := installEnvironment(ctx, spec.environment(), report)
	return err
}

func install(ctx context.Context, spec Spec, report func(string)) (installation, error) {
	if err := spec.Check(); err != nil {
		return installation{}, err
	}
	root, err := cache.Dir()
	if err != nil {
		return installation{}, err
	}
	var in installation
	if in.model, err = fetchModel(ctx, root, spec, report); err != nil {
		return in, err
	}
	if in.python, err = installEnvironment(ctx, spec.environment(), report); err != nil {
		return in, err
	}
	if in.source, err = unpackSource(ctx, root, report); err != nil {
		return in, err
	}
	if spec.Runtime == runtimes.GPTSoVITS {
		return in.withSoVITS(ctx, root, report)
	}
	in.model, err = convertModel(ctx, root, spec, in, report)
	return in, err
}

// installEnvironment returns an interpreter that has exactly the lock's packages.
func installEnvironment(ctx context.Context, name string, report func(string)) (string, error) {
	lock, err := speech.Locks.ReadFile("locks/" + name + ".txt")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(os.Getenv(environmentsVariable), name)
	if os.Getenv(environmentsVariable) == "" {
		root, err := cache.Dir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(root, "environments", name+"-"+fingerprint(lock))
	} else if exists(dir, "bin", "python") && !exists(dir, "requirements.txt") {
		// Something other than Nova built it, and answers for it.
		return filepath.Abs(filepath.Join(dir, "bin", "python"))
	}
	python, err := filepath.Abs(filepath.Join(dir, "bin", "python"))
	if err != nil {
		return "", err
	}
	if !linksWork(dir) {
		_ = os.Remove(filepath.Join(dir, completeMark))
	}
	return python, ensure(ctx, dir, report, func() error {
		report("installing the " + name + " runtime")
		requirements := filepath.Join(dir, "requirements.txt")
		if err := errors.Join(empty(dir), os.WriteFile(requirements, lock, 0o644)); err != nil {
			return err
		}
		if err := makeEnvironment(ctx, dir); err != nil {
			return err
		}
		// The lock has chosen by Python's version already, and dots.tts declares a limit that its code does not have.
		pip := exec.CommandContext(ctx, python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--progress-bar", "off",
			"--require-hashes", "--no-deps", "--ignore-requires-python", "--only-binary", ":all:", "--requirement", requirements)
		err := RunCommand(pip, func(line string) {
			if wheel, found := strings.CutPrefix(line, "Collecting "); found {
				report("installing the " + name + " runtime: " + strings.Fields(wheel)[0])
			}
		})
		if err != nil {
			return fmt.Errorf("install the %s runtime's packages, which needs PyPI and wheels for this Python: %w", name, err)
		}
		return nil
	})
}

// linksWork reports whether an environment still has the Python that it was made from. An upgrade of
// the system removes that, or leaves python3 pointing at another version.
func linksWork(dir string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(dir, "bin", "python"))
	version := filepath.Base(target)
	return err == nil && (!strings.HasPrefix(version, "python3.") || exists(dir, "lib", version))
}

func makeEnvironment(ctx context.Context, dir string) error {
	const newEnough = `import sys; sys.exit(0 if sys.version_info >= (3, 10) else "this one is " + sys.version.split()[0])`
	if err := RunCommand(exec.CommandContext(ctx, "python3", "-I", "-c", newEnough), nil); err != nil {
		return fmt.Errorf("speech needs python3, version 3.10 or later, on the PATH: %w", err)
	}
	if err := RunCommand(exec.CommandContext(ctx, "python3", "-I", "-m", "venv", dir), nil); err != nil {
		return fmt.Errorf("make a Python environment (on Debian and Ubuntu, install python3-venv): %w", err)
	}
	return nil
}

// unpackSource writes the worker that this nova carries.
func unpackSource(ctx context.Context, root string, report func(string)) (string, error) {
	var content []any
	err := fs.WalkDir(speech.Source, ".", func(path string, _ fs.DirEntry, err error) error {
		file, _ := speech.Source.ReadFile(path) // a folder has no content
		content = append(content, path, file)
		return err
	})
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "workers", fingerprint(content...))
	return dir, ensure(ctx, dir, report, func() error {
		return errors.Join(empty(dir), os.CopyFS(dir, speech.Source))
	})
}
