package directory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// Apply implements the Resources service. An object is written where it is declared already, or else
// to the file for its kind. When Apply returns, watchers have been told.
func (s *Service) Apply(_ context.Context, request *resourcesv1.ApplyRequest) (*resourcesv1.ApplyResponse, error) {
	wanted, problems := manifest.AdmitAll(request.GetObjects())
	if len(problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: problems}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// An edit that the watcher has not seen yet must be built on, not overwritten.
	plan := s.newPlan(s.reload())
	for _, entry := range wanted.Entries {
		plan.add(entry)
	}
	plan.checkConflicts()
	edits := plan.edits()
	if len(plan.problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: plan.problems}, nil
	}
	if !request.GetDryRun() && len(edits) > 0 {
		err := writeAll(edits)
		s.reload()
		if err != nil {
			return nil, status.Errorf(codes.FailedPrecondition, "write manifests: %v; check that %s is writable and its disk has room", err, s.options.Dir)
		}
	}
	return &resourcesv1.ApplyResponse{Applied: plan.applied}, nil
}

// plan works out what an Apply would write.
type plan struct {
	service *Service
	unread  []string
	// filesOf lists the files that declare each object, well or badly.
	filesOf map[manifest.Key][]string
	// inFiles holds the valid objects as their files have them now.
	inFiles map[manifest.Key]*resourcesv1.Object
	served  map[manifest.Key]*resourcesv1.Object

	changes  []manifest.Entry
	applied  []*resourcesv1.Applied
	problems []*resourcesv1.Problem
}

func (s *Service) newPlan(read manifest.Set) *plan {
	p := &plan{
		service: s, unread: read.Unread, filesOf: map[manifest.Key][]string{},
		inFiles: map[manifest.Key]*resourcesv1.Object{}, served: map[manifest.Key]*resourcesv1.Object{},
	}
	for _, entry := range slices.Concat(read.Entries, read.Refused) {
		p.filesOf[entry.Key] = append(p.filesOf[entry.Key], entry.File)
		p.inFiles[entry.Key] = entry.Object
	}
	for _, object := range s.objects.Now() {
		p.served[manifest.KeyOf(object)] = object
	}
	return p
}

func same(a, b *resourcesv1.Object) bool { return bytes.Equal(a.GetJson(), b.GetJson()) }

func (p *plan) add(entry manifest.Entry) {
	files := p.filesOf[entry.Key]
	if len(files) > 1 {
		p.problems = append(p.problems, entry.Problem("", fmt.Sprintf("declared in both %s and %s", files[0], files[1]), "remove one of them first"))
		return
	}
	last, declared := p.service.state.Accepted[entry.String()]
	current := p.served[entry.Key]
	if entry.Key == householdKey {
		current = p.service.ownHousehold()
		entry = withoutOverride(entry, current, p.served[entry.Key])
	}
	p.problems = append(p.problems, manifest.Protected(current, entry.Object)...)

	effect := "changed"
	switch fileAgrees := len(files) == 0 || same(p.inFiles[entry.Key], entry.Object); {
	case fileAgrees && same(current, entry.Object):
		effect = "unchanged"
	case current == nil:
		effect = "created"
	}
	p.applied = append(p.applied, &resourcesv1.Applied{Kind: entry.Kind, Name: entry.Name, Effect: effect})
	switch {
	case effect == "unchanged":
		return
	case len(files) == 1:
		entry.File = files[0]
	case declared:
		entry.File = last.File
	case entry.Key == householdKey:
		entry.File = filepath.Join(p.service.options.Dir, "household.yaml")
	default:
		entry.File = filepath.Join(p.service.options.Dir, manifest.Plural(entry.Kind)+".yaml")
	}
	p.changes = append(p.changes, entry)
}

// checkConflicts judges the household as it would be after the changes.
func (p *plan) checkConflicts() {
	after := maps.Clone(p.served)
	var changed []*resourcesv1.Object
	for _, entry := range p.changes {
		delete(after, entry.Key)
		changed = append(changed, entry.Object)
	}
	p.problems = append(p.problems, manifest.CheckSet(append(slices.Collect(maps.Values(after)), changed...))...)
}

// edits are the files' new contents.
func (p *plan) edits() []edit {
	byFile := map[string][]manifest.Entry{}
	for _, entry := range p.changes {
		byFile[entry.File] = append(byFile[entry.File], entry)
	}
	var edits []edit
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if slices.Contains(p.unread, file) {
			p.problems = append(p.problems, &resourcesv1.Problem{File: file, Message: "cannot be read whole, so it is left as it is", Remedy: "mend what nova validate finds in it first"})
			continue
		}
		change := edit{path: file}
		var err error
		if change.before, err = os.ReadFile(file); err == nil || errors.Is(err, fs.ErrNotExist) {
			change.isNew = err != nil
			change.after, err = manifest.Rewrite(change.before, byFile[file])
		}
		if err != nil {
			p.problems = append(p.problems, &resourcesv1.Problem{File: file, Message: "cannot be edited: " + err.Error(), Remedy: "make the change in the file yourself"})
		}
		edits = append(edits, change)
	}
	return edits
}
