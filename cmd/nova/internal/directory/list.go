package directory

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// written is an object as its file has it.
type written struct {
	file, version string
	// declared is nil when the file's version is not the one in use.
	declared []byte
}

func writtenIn(read manifest.Set, live state) map[manifest.Key]written {
	all := make(map[manifest.Key]written, len(read.Entries))
	for _, entry := range read.Entries {
		found := written{file: entry.File, version: entry.Version()}
		if bytes.Equal(live.Accepted[entry.String()].JSON, entry.Object.GetJson()) {
			found.declared = entry.Declared
		}
		all[entry.Key] = found
	}
	for _, entry := range read.Refused {
		all[entry.Key] = written{file: entry.File, version: entry.Version()}
	}
	// What is left lies in a file that cannot be read.
	for _, last := range live.Accepted {
		if _, found := all[last.Key]; !found {
			all[last.Key] = written{file: last.File, version: manifest.Digest(append([]byte("unread"), last.JSON...))}
		}
	}
	return all
}

func (s *Service) versionOf(key manifest.Key) string { return s.written[key].version }

// List implements the Resources service.
func (s *Service) List(ctx context.Context, _ *resourcesv1.ListRequest) (*resourcesv1.ListResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaitStillness(ctx) {
		s.reload()
	}
	return &resourcesv1.ListResponse{Records: s.records(ctx), Problems: s.served.Now().GetProblems()}, nil
}

// records describes what is served. The caller holds mu.
func (s *Service) records(ctx context.Context) (records []*resourcesv1.Record) {
	files := map[string]bool{}
	for _, found := range s.written {
		files[found.file] = true
	}
	tracked := trackedByGit(ctx, slices.Collect(maps.Keys(files)))
	for _, object := range s.objects.Now() {
		key, own := manifest.KeyOf(object), object
		record := &resourcesv1.Record{Object: object, Declared: s.written[key].declared, Version: s.versionOf(key), Edited: s.state.Edits[key.String()].Paths()}
		if key == householdKey {
			own = s.ownHousehold()
			record.Claims = overrides(own, object)
		}
		if record.Declared == nil {
			record.Declared, record.Refused = manifest.Lean(key.Kind, own.GetJson(), nil), record.GetVersion() != ""
		}
		if found, declared := s.written[key]; declared {
			record.File = s.relative(found.file)
			if tracked[found.file] {
				record.Claims = append(record.Claims, &resourcesv1.Claim{Field: "spec", Manager: "git"})
			}
		}
		records = append(records, record)
	}
	return records
}

func (s *Service) relative(file string) string {
	if within, err := filepath.Rel(s.options.Dir, file); err == nil {
		return filepath.ToSlash(within)
	}
	return file
}

// overrides are the Household's fields that the command line sets.
func overrides(own, served *resourcesv1.Object) (claims []*resourcesv1.Claim) {
	written, inUse := manifest.Facts(own), manifest.Facts(served)
	for _, field := range slices.Sorted(maps.Keys(inUse)) {
		if written[field] != inUse[field] {
			claims = append(claims, &resourcesv1.Claim{Field: field, Manager: "the command line", Fixed: true})
		}
	}
	return claims
}
