package engines

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/workloads/speech"
)

// converters has the source that turns a checkpoint into what a runtime loads.
var converters = map[string]string{
	runtimes.Whisper:       "nova_speech/runtimes/whisper_convert.py",
	runtimes.FasterWhisper: "nova_speech/runtimes/faster_whisper_convert.py",
}

// fetchModel returns the folder that has the model as it was published.
func fetchModel(ctx context.Context, root string, spec Spec, report func(string)) (string, error) {
	if spec.Runtime == runtimes.Resemblyzer {
		if spec.Model != runtimes.ResemblyzerModel {
			return "", fmt.Errorf("the runtime %s has only the model in its own package; set the model to %s", spec.Runtime, runtimes.ResemblyzerModel)
		}
		return root, nil
	}
	if filepath.IsAbs(spec.Model) {
		return spec.Model, checkFolder(spec)
	}
	model, err := locate(spec)
	if err != nil {
		return "", err
	}
	return fetch(ctx, root, spec.Model, model, report)
}

// FetchFile returns the path of one file of a repository on the hub, and downloads it unless the
// cache has it. An empty revision is the main branch.
func FetchFile(ctx context.Context, repository, revision, file string, report func(string)) (string, error) {
	if !repositoryName.MatchString(repository) || !revisionName.MatchString(revision) || !filepath.IsLocal(file) {
		return "", fmt.Errorf("%q at %q in %q names no file on Hugging Face; give OWNER/REPOSITORY and a path inside it", file, revision, repository)
	}
	root, err := cache.Dir()
	if err != nil {
		return "", err
	}
	model := hubModel{repository: repository, revision: cmp.Or(revision, "main"), files: []hubFile{{path: file}}}
	dir, err := fetch(ctx, root, repository, model, report)
	return filepath.Join(dir, file), err
}

func fetch(ctx context.Context, root, name string, model hubModel, report func(string)) (string, error) {
	dir := filepath.Join(root, "models", strings.ReplaceAll(name, "/", "--")+"-"+fingerprint(fmt.Sprint(model)))
	return dir, ensure(ctx, dir, report, func() error {
		report("downloading " + name)
		return download(ctx, model, dir, report)
	})
}

// checkFolder names what an owner's own model lacks, which a runtime would report obscurely.
func checkFolder(spec Spec) error {
	if _, err := os.ReadDir(spec.Model); err != nil {
		return fmt.Errorf("%w; name the folder that holds the model's files", err)
	}
	files := spec.files()
	if spec.Runtime == runtimes.FasterWhisper && exists(spec.Model, checkpoint) {
		files = checkpointFiles
	}
	for _, file := range files {
		if !file.optional && !exists(spec.Model, file.path) {
			return fmt.Errorf("%s lacks %s, which the runtime %s needs; copy it there", spec.Model, file.path, spec.Runtime)
		}
	}
	return nil
}

// convertModel returns the folder that the runtime loads. Conversion has a process of its own,
// because it takes more memory than the worker should keep.
func convertModel(ctx context.Context, root string, spec Spec, in installation, report func(string)) (string, error) {
	weights, err := os.Stat(filepath.Join(in.model, checkpoint))
	if err != nil || converters[spec.Runtime] == "" {
		return in.model, nil //nolint:nilerr // Without a checkpoint there is nothing to convert.
	}
	converter, err := speech.Source.ReadFile(converters[spec.Runtime])
	if err != nil {
		return "", err
	}
	// A downloaded model's folder is named for its content; the owner's may change in place.
	version := filepath.Base(in.model)
	if filepath.IsAbs(spec.Model) {
		version = fmt.Sprint(spec.Model, weights.Size(), weights.ModTime().UnixNano())
	}
	dir := filepath.Join(root, "models", spec.Runtime+"-"+fingerprint(converter, version))
	return dir, ensure(ctx, dir, report, func() error {
		report("converting " + spec.Model)
		if err := empty(dir); err != nil {
			return err
		}
		if err := in.run(ctx, spec, nil, "convert", dir); err != nil {
			return fmt.Errorf("convert %s for the runtime %s: %w", spec.Model, spec.Runtime, err)
		}
		return nil
	})
}
