package workspace

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/workspace/plan"
)

// liveTime bounds the wait for a written change to reach the house. It is saved either way.
const liveTime = 3 * time.Second

// Save implements WorkspaceService.
func (s *Service) Save(ctx context.Context, request *workspacev1.SaveRequest) (*workspacev1.SaveResponse, error) {
	listed, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	records := byKey(listed.GetRecords())
	apply := &resourcesv1.ApplyRequest{DryRun: request.GetDryRun(), FromWorkspace: true, Preview: true}
	for _, edit := range request.GetEdits() {
		if err := mayChange(ctx, edit.GetKind()); err != nil {
			return nil, err
		}
		key, ref := manifest.KeyOf(edit), &resourcesv1.Ref{Kind: edit.GetKind(), Name: edit.GetName(), Version: edit.GetVersion()}
		apply.Expected = append(apply.Expected, ref)
		switch {
		case edit.GetRemove():
			apply.Removals = append(apply.Removals, ref)
		case edit.GetSpec() == nil:
			return nil, status.Errorf(codes.InvalidArgument, "the edit of %s has no spec; send the whole new one, or set remove", key)
		default:
			apply.Objects = append(apply.Objects, manifest.WithSpec(key, records[key].GetDeclared(), edit.GetSpec().AsMap()))
		}
	}
	response, err := s.Resources.Apply(ctx, apply)
	if err != nil || len(response.GetProblems()) > 0 {
		return &workspacev1.SaveResponse{Problems: response.GetProblems()}, explain(err)
	}
	saved := &workspacev1.SaveResponse{Plan: s.plan(response, true)}
	if !request.GetDryRun() {
		logChanges(ctx, response)
		s.awaitLive(ctx, response)
	}
	return saved, nil
}

func mayChange(ctx context.Context, kind string) error {
	if needsOwner(kind) && !rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER) {
		return status.Errorf(codes.PermissionDenied, "only an owner may change %s, signed in on their own device; nothing was written", manifest.Plural(kind))
	}
	return nil
}

// Import implements WorkspaceService. It plans first, and then writes only over the versions planned for.
func (s *Service) Import(ctx context.Context, request *workspacev1.ImportRequest) (*workspacev1.ImportResponse, error) {
	set, problems := read(cmp.Or(request.GetFile(), "the file"), request.GetContent())
	if len(problems) > 0 {
		return &workspacev1.ImportResponse{Problems: problems}, nil
	}
	apply := &resourcesv1.ApplyRequest{Objects: set.Declared(), DryRun: true, Preview: true}
	tried, err := s.Resources.Apply(ctx, apply)
	if err != nil || len(tried.GetProblems()) > 0 {
		return &workspacev1.ImportResponse{Problems: set.Locate(tried.GetProblems())}, explain(err)
	}
	if problems := s.missingParents(set, tried.GetPreview()); len(problems) > 0 {
		return &workspacev1.ImportResponse{Problems: problems}, nil
	}
	records := byKey(tried.GetPreview().GetBefore())
	for _, applied := range tried.GetApplied() {
		if err := mayChange(ctx, applied.GetKind()); err != nil && applied.GetEffect() != plan.Unchanged {
			return nil, err
		}
		apply.Expected = append(apply.Expected, &resourcesv1.Ref{Kind: applied.GetKind(), Name: applied.GetName(), Version: records[manifest.KeyOf(applied)].GetVersion()})
	}
	planned := s.plan(tried, false)
	for _, note := range set.Notes {
		planned.Consequences = append(planned.Consequences, &workspacev1.Consequence{Topic: "skipped", Text: manifest.Describe(note) + "."})
	}
	if agreed := request.GetDigest(); agreed != "" && agreed != planned.GetDigest() {
		return nil, status.Error(codes.Aborted, "the household has changed since that plan was shown, so nothing was written; look at the new plan")
	}
	if request.GetDryRun() {
		return &workspacev1.ImportResponse{Plan: planned}, nil
	}
	apply.DryRun, apply.Preview = false, false
	written, err := s.Resources.Apply(ctx, apply)
	if err != nil || len(written.GetProblems()) > 0 {
		return &workspacev1.ImportResponse{Problems: set.Locate(written.GetProblems())}, explain(err)
	}
	logChanges(ctx, written)
	s.awaitLive(ctx, tried)
	return &workspacev1.ImportResponse{Plan: planned}, nil
}

func read(file string, content []byte) (manifest.Set, []*resourcesv1.Problem) {
	var reader manifest.Reader
	reader.Read(file, bytes.NewReader(content))
	set, problems := reader.Finish()
	if len(set.Entries)+len(problems) == 0 {
		problems = append(problems, &resourcesv1.Problem{File: file, Message: "holds no Nova manifests", Remedy: "choose a YAML or JSON file, such as one that Export made"})
	}
	return set, problems
}

// missingParents refuses what nova apply does. Until Home Assistant answers, its floors are not known.
func (s *Service) missingParents(set manifest.Set, preview *resourcesv1.Preview) []*resourcesv1.Problem {
	_, now := s.Compiler()(sourceOf(preview.GetBefore()))
	if !now.Link().GetUp() {
		return nil
	}
	var known []manifest.Key
	for _, zone := range now.Zones() {
		known = append(known, manifest.Key{Kind: v1.KindZone, Name: zone.GetId()})
	}
	problems, _ := set.Unresolved(known)
	return problems
}

// Export implements WorkspaceService.
func (s *Service) Export(ctx context.Context, _ *workspacev1.ExportRequest) (*workspacev1.ExportResponse, error) {
	listed, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	var declared []*resourcesv1.Object
	for _, record := range listed.GetRecords() {
		// The Household is always there, so that an export is never an empty file.
		if object := record.GetObject(); record.GetVersion() != "" || object.GetKind() == v1.KindHousehold {
			declared = append(declared, &resourcesv1.Object{Kind: object.GetKind(), Name: object.GetName(), Json: record.GetDeclared()})
		}
	}
	var text strings.Builder
	err = manifest.Print(&text, declared)
	return &workspacev1.ExportResponse{Yaml: text.String()}, err
}

func (s *Service) plan(response *resourcesv1.ApplyResponse, fromWorkspace bool) *workspacev1.Plan {
	change := plan.Change{Applied: response.GetApplied(), Preview: response.GetPreview(), FromWorkspace: fromWorkspace}
	compile := s.Compiler()
	change.Before.Compiled, change.Before.House = compile(sourceOf(response.GetPreview().GetBefore()))
	change.After.Compiled, change.After.House = compile(&resourcesv1.WatchResponse{Objects: response.GetPreview().GetAfter()})
	for _, device := range s.House.Now().Devices() {
		if house.IsOwn(device) {
			change.Own = append(change.Own, device)
		}
	}
	return plan.Of(change)
}

// logChanges records who changed what, which the manifests do not.
func logChanges(ctx context.Context, response *resourcesv1.ApplyResponse) {
	for _, applied := range response.GetApplied() {
		if applied.GetEffect() != plan.Unchanged {
			slog.Info("manifest "+applied.GetEffect(), "resource", manifest.KeyOf(applied), "by", rpc.Person(ctx))
		}
	}
}

// awaitLive returns once the house runs on what was written, so that the next screen shows it.
func (s *Service) awaitLive(ctx context.Context, response *resourcesv1.ApplyResponse) {
	ctx, cancel := context.WithTimeout(ctx, liveTime)
	defer cancel()
	wanted := manifest.ByKey(response.GetPreview().GetAfter())
	for compiled := range s.Live.All(ctx) {
		live := manifest.ByKey(compiled.Spec.Source.GetObjects())
		if !slices.ContainsFunc(response.GetApplied(), func(applied *resourcesv1.Applied) bool {
			key := manifest.KeyOf(applied)
			arrived := (live[key] == nil) == (wanted[key] == nil) && manifest.SameSpec(live[key], wanted[key])
			return applied.GetEffect() != plan.Unchanged && !arrived
		}) {
			return
		}
	}
}
