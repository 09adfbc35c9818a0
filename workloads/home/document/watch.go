package document

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

// Folders are looked through, and not listened to, since a network's file system tells nobody of changes.
const (
	lookEvery = time.Minute
	// lookSoon follows a look that met a file being written, or outside away.
	lookSoon     = 3 * time.Second
	listPatience = time.Minute
	filePatience = 15 * time.Minute
)

// outcome is how a look through a folder ended.
type outcome struct {
	checked time.Time
	problem string
}

func watched(compiled *config.Compiled) []v1.WatchedFolder {
	if compiled == nil {
		return nil
	}
	return compiled.Spec.Household.Spec.Documents.Watched()
}

// Run follows the watched folders until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		compiled, changed := s.Compiled.Get()
		if compiled == nil {
			select {
			case <-ctx.Done():
			case <-changed:
			}
			continue
		}
		folders := watched(compiled)
		watching, stop := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			s.watch(watching, folders)
		}()
		for compiled := range s.Compiled.All(ctx) {
			if !slices.Equal(watched(compiled), folders) {
				break
			}
		}
		stop()
		<-done
	}
	return nil
}

func (s *Service) watch(ctx context.Context, folders []v1.WatchedFolder) {
	s.folders.Set(map[string]outcome{})
	for ctx.Err() == nil {
		pause := lookEvery
		if err := s.dropUnwatched(ctx, folders); err != nil && ctx.Err() == nil {
			slog.Warn("the documents of a folder that is no longer watched are still kept", "error", err)
		} else if len(folders) == 0 {
			return
		}
		for _, folder := range folders {
			outcomes := maps.Clone(s.folders.Now())
			soon, err := s.lookThrough(ctx, folder)
			if ctx.Err() != nil {
				return
			}
			if err == nil {
				outcomes[folder.Name] = outcome{checked: time.Now()}
			} else {
				outcomes[folder.Name] = outcome{checked: outcomes[folder.Name].checked, problem: status.Convert(explain(err)).Message()}
			}
			if s.folders.Set(outcomes); soon {
				pause = lookSoon
			}
		}
		select {
		case <-ctx.Done():
		case <-s.look:
		case <-time.After(pause):
		}
	}
}

// dropUnwatched forgets the folders that are off the list, and those that are now another person's.
func (s *Service) dropUnwatched(ctx context.Context, folders []v1.WatchedFolder) error {
	where, args := `folder != ''`, []any{}
	for _, folder := range folders {
		args = append(args, folder.Name, folder.Person)
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	_, err := s.discard(ctx, where+strings.Repeat(` AND NOT (folder = ? AND person = ?)`, len(folders)), args...)
	return err
}

// lookThrough brings a folder's documents up to date, and says whether to look again soon.
func (s *Service) lookThrough(ctx context.Context, folder v1.WatchedFolder) (soon bool, err error) {
	place := folder.Path
	switch {
	case s.Extractor == nil:
		return false, errNoOutside
	case folder.Person != "" && s.Compiled.Now().PersonName(folder.Person) == "":
		return false, fmt.Errorf("it is for %s, and there is no such Person", folder.Person)
	case s.InCluster && folder.ClaimName == "":
		return false, errors.New("in a cluster it needs a claimName")
	case s.InCluster:
		place = path.Join(folder.Mount(), folder.Path)
	}
	listing, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	listed, err := s.Extractor.ListFolder(listing, &outsidev1.ListFolderRequest{Folder: place})
	if status.Code(err) == codes.DeadlineExceeded {
		return false, errors.New("it did not answer within a minute")
	} else if err != nil {
		return status.Code(err) == codes.Unavailable && s.folders.Now()[folder.Name].problem == "", err
	}
	listed.Files = slices.DeleteFunc(listed.Files, func(file *outsidev1.FolderFile) bool { return s.anothers(folder, file.GetPath()) })
	known, err := s.find(ctx, `whole AND folder = ?`, folder.Name)
	if err != nil {
		return false, err
	}
	kept := map[string]record{}
	for _, r := range known {
		kept[r.path] = r
	}
	gone := maps.Clone(kept)
	for _, file := range listed.GetFiles() {
		delete(gone, file.GetPath())
	}
	for path := range gone {
		if s.anothers(folder, path) || !slices.ContainsFunc(listed.GetUnknown(), func(unknown string) bool { return strings.HasPrefix(path, unknown+"/") }) {
			s.changing.Lock()
			_, err = s.discard(ctx, `folder = ? AND path = ?`, folder.Name, path)
			if s.changing.Unlock(); err != nil {
				return false, err
			}
		}
	}
	for _, file := range listed.GetFiles() {
		switch r := kept[file.GetPath()]; {
		case r.forgotten || r.revision == file.GetRevision():
		case file.GetFresh():
			soon = true
		default:
			if err := s.read(ctx, folder, place, file); err != nil {
				return false, err
			}
		}
	}
	return soon, nil
}

// anothers reports whether a folder's file lies in a watched folder within it, which may be one person's.
func (s *Service) anothers(folder v1.WatchedFolder, escaped string) bool {
	name, _ := url.PathUnescape(escaped) // Outside escaped it.
	return slices.ContainsFunc(watched(s.Compiled.Now()), func(other v1.WatchedFolder) bool {
		inner := path.Clean(other.Path)
		return (!s.InCluster || other.ClaimName == folder.ClaimName) && len(inner) > len(path.Clean(folder.Path)) &&
			strings.HasPrefix(path.Join(folder.Path, name), inner+"/")
	})
}

// read keeps a file's text, or else why it has none, so that it is not tried again until it changes.
func (s *Service) read(ctx context.Context, folder v1.WatchedFolder, place string, file *outsidev1.FolderFile) error {
	name, _ := url.PathUnescape(file.GetPath()) // Outside escaped it.
	r := record{person: folder.Person, folder: folder.Name, path: file.GetPath(), name: readable(name), revision: file.GetRevision()}
	reading, cancel := context.WithTimeout(ctx, filePatience)
	defer cancel()
	response, err := s.Extractor.ExtractFile(reading, &outsidev1.ExtractFileRequest{Folder: place, Path: file.GetPath()})
	switch status.Code(err) {
	case codes.OK:
	case codes.NotFound:
		return nil // The next look tells whether it or its whole folder has gone.
	case codes.InvalidArgument:
		r.problem = status.Convert(err).Message()
	case codes.Unavailable:
		// Outside listed the folder a moment ago, so this file may be what stops it.
		if culprit := r.folder + " " + r.path + " " + r.revision; culprit != s.suspect {
			s.suspect = culprit
			return err
		}
		r.problem = "the part of Nova that reads files stopped twice while reading it; save it again"
	default:
		return err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	if forgotten, err := s.find(ctx, `forgotten AND folder = ? AND path = ?`, r.folder, r.path); err != nil || len(forgotten) > 0 {
		return err
	}
	if _, err = s.keep(ctx, r, response.GetExtract()); errors.Is(err, errFull) {
		r.problem = status.Convert(err).Message()
		_, err = s.keep(ctx, r, nil)
	}
	return err
}

func (s *Service) describeFolders(ctx context.Context, compiled *config.Compiled, owners []string) (described []*documentv1.Folder, err error) {
	for _, folder := range watched(compiled) {
		if !slices.Contains(owners, folder.Person) {
			continue
		}
		last := s.folders.Now()[folder.Name]
		one := &documentv1.Folder{Name: folder.Name, Person: folder.Person, Problem: last.problem}
		if !last.checked.IsZero() {
			one.CheckedAt = timestamppb.New(last.checked)
		}
		if err := s.db.QueryRowContext(ctx, `SELECT count(*) FROM documents WHERE whole AND passages > 0 AND folder = ?`, folder.Name).Scan(&one.Documents); err != nil {
			return nil, err
		}
		described = append(described, one)
	}
	return described, nil
}

// Loss says which watched folders cannot be read, if any cannot.
func (s *Service) Loss() string {
	var losses []string
	outcomes := s.folders.Now()
	for _, name := range slices.Sorted(maps.Keys(outcomes)) {
		if problem := outcomes[name].problem; problem != "" {
			losses = append(losses, fmt.Sprintf("The folder %s cannot be read, so its documents stay as they were (%s).", name, problem))
		}
	}
	return strings.Join(losses, " ")
}
