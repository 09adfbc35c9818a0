package backup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/manifest"
)

// addManifests adds those in use. A file goes in as it was written, comments and all, only if it says
// just that: another may hold a Secret, or an edit that was refused.
func (s *Service) addManifests(files map[string][]byte, records []*resourcesv1.Record) error {
	byFile := map[string][]*resourcesv1.Record{}
	for _, record := range records {
		name, kind := record.GetFile(), record.GetObject().GetKind()
		if builtIn := record.GetVersion() == ""; builtIn && kind != v1.KindHousehold {
			continue
		}
		if !archive.Holds(archive.Manifests + "/" + name) {
			name = manifest.Plural(kind) + ".yaml"
		}
		byFile[name] = append(byFile[name], record)
	}
	for name, records := range byFile {
		content := s.asWritten(name, records)
		if content == nil {
			var printed bytes.Buffer
			if err := manifest.Print(&printed, s.declared(records)); err != nil {
				return err
			}
			if content = printed.Bytes(); strings.EqualFold(path.Ext(name), ".json") {
				name += ".yaml"
			}
		}
		files[path.Join(archive.Manifests, name)] = content
	}
	return nil
}

func (s *Service) asWritten(name string, records []*resourcesv1.Record) []byte {
	if s.ManifestsDir == "" {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(s.ManifestsDir, name))
	if err != nil {
		return nil
	}
	var reader manifest.Reader
	reader.Read(name, bytes.NewReader(content))
	written := manifest.ByKey(reader.Objects())
	if len(reader.Problems)+len(reader.Notes) > 0 || len(written) != len(records) || slices.ContainsFunc(records, func(record *resourcesv1.Record) bool {
		return !manifest.SameSpec(written[manifest.KeyOf(record.GetObject())], record.GetObject())
	}) {
		return nil
	}
	return content
}

func (s *Service) declared(records []*resourcesv1.Record) (objects []*resourcesv1.Object) {
	for _, record := range records {
		object, declared := record.GetObject(), record.GetDeclared()
		// Home Assistant's address may come from a flag, which the restored house then does without.
		if object.GetKind() == v1.KindHousehold && !s.Demo {
			declared = manifest.Lean(v1.KindHousehold, object.GetJson(), declared)
		}
		objects = append(objects, &resourcesv1.Object{Kind: object.GetKind(), Name: object.GetName(), Json: declared})
	}
	return objects
}

// addSecrets adds one host's secrets, and what its paired satellites trust.
func (s *Service) addSecrets(files map[string][]byte, records []*resourcesv1.Record) error {
	data := os.DirFS(s.Directory.Path)
	for _, pattern := range []string{archive.Secrets + "/*/*", archive.Authority + "/*", archive.Paired + "/*"} {
		names, _ := fs.Glob(data, pattern) // The pattern is well formed.
		for _, name := range names {
			info, err := fs.Stat(data, name)
			if err == nil && info.Mode().IsRegular() && !strings.Contains(name, "/.") {
				files[name], err = fs.ReadFile(data, name)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("read a secret: %w", err)
			}
		}
	}
	for _, record := range records {
		if object := record.GetObject(); object.GetKind() == v1.KindHousehold && s.TokenFile != "" && !s.Demo {
			const ref = "spec.homeAssistant.tokenSecretRef."
			token, err := os.ReadFile(s.TokenFile)
			if err != nil {
				return fmt.Errorf("read Home Assistant's token: %w", err)
			}
			files[path.Join(archive.Secrets, manifest.Text(object, ref+"name"), manifest.Text(object, ref+"key"))] = token
		}
	}
	return nil
}
