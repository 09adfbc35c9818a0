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
func (s *Service) Apply(ctx context.Context, request *resourcesv1.ApplyRequest) (*resourcesv1.ApplyResponse, error) {
	wanted, problems := manifest.AdmitRequest(request)
	if len(problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: problems}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// An edit that the watcher has not seen yet must be built on, not overwritten.
	s.awaitStillness(ctx)
	plan := s.newPlan(s.reload())
	if problems := plan.neverAccepted(request.GetExpected()); len(problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: problems}, nil
	}
	if err := manifest.CheckVersions(request.GetExpected(), s.versionOf); err != nil {
		return nil, err
	}
	for _, entry := range wanted {
		plan.add(entry)
	}
	plan.checkConflicts()
	edits := plan.edits()
	if len(plan.problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: plan.problems}, nil
	}
	response := &resourcesv1.ApplyResponse{Applied: plan.applied}
	if request.GetPreview() {
		response.Preview = plan.preview(ctx)
	}
	if request.GetDryRun() || len(edits) == 0 {
		return response, nil
	}
	err := writeAll(edits, s.intentFile())
	if err == nil && request.GetFromWorkspace() {
		plan.remember()
	}
	s.reload()
	if overtaken, ok := errors.AsType[*overtakenError](err); ok {
		return nil, manifest.Conflicted(s.relative(overtaken.path) + " was changed")
	}
	if err != nil {
		return nil, status.Errorf(codes.FailedPrecondition, "write manifests: %v; check that %s is writable and its disk has room", err, s.options.Dir)
	}
	return response, nil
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

	// changes have no Object where they remove one.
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

// neverAccepted finds the objects that a file declares badly and List therefore never showed. To call
// that a conflict would only have the caller look again in vain.
func (p *plan) neverAccepted(expected []*resourcesv1.Ref) (problems []*resourcesv1.Problem) {
	for _, ref := range expected {
		key := manifest.KeyOf(ref)
		if found, declared := p.service.written[key]; declared && p.served[key] == nil && ref.GetVersion() == "" {
			problems = append(problems, manifest.Entry{Key: key}.Problem("", "is declared in "+p.service.relative(found.file)+" with a mistake", "mend or remove it there first"))
		}
	}
	return problems
}

// current is the live object as a manifest can change it, or nil.
func (p *plan) current(key manifest.Key) *resourcesv1.Object {
	if key == householdKey {
		return p.service.ownHousehold()
	}
	return p.served[key]
}

func (p *plan) add(entry manifest.Entry) {
	files := p.filesOf[entry.Key]
	if len(files) > 1 {
		p.problems = append(p.problems, entry.Problem("", fmt.Sprintf("declared in both %s and %s", files[0], files[1]), "remove one of them first"))
		return
	}
	last, declared := p.service.state.Accepted[entry.String()]
	current := p.current(entry.Key)
	if entry.Object == nil {
		p.problems = append(p.problems, manifest.Irremovable(current)...)
	} else {
		if entry.Key == householdKey {
			entry = withoutOverride(entry, current, p.served[entry.Key])
		}
		p.problems = append(p.problems, manifest.Protected(current, entry.Object)...)
		entry.Declared = manifest.Lean(entry.Kind, entry.Declared, p.service.written[entry.Key].declared)
	}

	effect := "changed"
	switch fileAgrees := len(files) == 0 || same(p.inFiles[entry.Key], entry.Object); {
	case entry.Object == nil && (declared || len(files) > 0):
		effect = "removed"
	case entry.Object == nil, fileAgrees && same(current, entry.Object):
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
		if entry.Object != nil {
			changed = append(changed, entry.Object)
		}
	}
	p.problems = append(p.problems, manifest.CheckSet(append(slices.Collect(maps.Values(after)), changed...))...)
}

func (p *plan) preview(ctx context.Context) *resourcesv1.Preview {
	s := p.service
	declared := map[manifest.Key]manifest.Entry{}
	for _, last := range s.state.Accepted {
		declared[last.Key] = last.entry()
	}
	for _, entry := range p.changes {
		if declared[entry.Key] = entry; entry.Object == nil {
			delete(declared, entry.Key)
		}
	}
	after, _ := s.complete(slices.Collect(maps.Values(declared)))
	cards := s.options.Machine.Cards(ctx)
	return &resourcesv1.Preview{
		Before: s.records(ctx), After: after, RemovedInWorkspace: s.state.Removals.Refs(),
		SeatsBefore: cards.Seats(s.objects.Now()), SeatsAfter: cards.Seats(after),
	}
}

// remember notes the changes as the workspace's. The reload that follows stores the notes.
func (p *plan) remember() {
	state := &p.service.state
	for _, entry := range p.changes {
		if entry.Object == nil {
			state.Removals = state.Removals.Adding(entry.Key)
		} else {
			state.Edits[entry.String()] = state.Edits[entry.String()].Adding(p.current(entry.Key), entry.Object)
		}
	}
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
		change := edit{Path: file}
		if i := slices.IndexFunc(p.service.found, func(found manifest.Found) bool { return found.Path == file }); i >= 0 {
			change.judged = p.service.found[i].Info
		}
		var err error
		if change.Before, err = os.ReadFile(file); err == nil || errors.Is(err, fs.ErrNotExist) {
			change.isNew = err != nil
			change.After, err = manifest.Rewrite(change.Before, byFile[file])
		}
		if err != nil {
			p.problems = append(p.problems, &resourcesv1.Problem{File: file, Message: "cannot be edited: " + err.Error(), Remedy: "make the change in the file yourself"})
		}
		edits = append(edits, change)
	}
	return edits
}
