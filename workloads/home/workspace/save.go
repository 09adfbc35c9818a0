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
	"google.golang.org/protobuf/proto"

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
	apply := &resourcesv1.ApplyRequest{FromWorkspace: true, Preview: true}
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
	defer s.serialise(ctx)()
	tried, err := s.try(ctx, apply)
	if err != nil || len(tried.GetProblems()) > 0 {
		return &workspacev1.SaveResponse{Problems: tried.GetProblems()}, err
	}
	saved := &workspacev1.SaveResponse{Plan: s.plan(tried, true)}
	if !request.GetDryRun() {
		if saved.Proposal, saved.Problems, err = s.commit(ctx, apply, saved.GetPlan()); len(saved.GetProblems()) > 0 {
			saved.Plan = nil
		}
	}
	return saved, err
}

// serialise takes mu for a token, and returns what releases it.
func (s *Service) serialise(ctx context.Context) (release func()) {
	if !byToken(ctx) {
		return func() {}
	}
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Service) try(ctx context.Context, change *resourcesv1.ApplyRequest) (*resourcesv1.ApplyResponse, error) {
	dry := proto.CloneOf(change)
	dry.DryRun = true
	tried, err := s.Resources.Apply(ctx, dry)
	return tried, explain(err)
}

// commit writes a planned change, or keeps a token's for the owner. It comes after serialise.
func (s *Service) commit(ctx context.Context, change *resourcesv1.ApplyRequest, planned *workspacev1.Plan) (*workspacev1.Proposal, []*resourcesv1.Problem, error) {
	if byToken(ctx) && len(planned.GetNeedsOwner()) > 0 {
		proposed, err := s.propose(ctx, change, planned)
		return proposed, nil, err
	}
	written, err := s.write(ctx, change, rpc.Person(ctx))
	return nil, written.GetProblems(), err
}

func (s *Service) write(ctx context.Context, change *resourcesv1.ApplyRequest, by string) (*resourcesv1.ApplyResponse, error) {
	written, err := s.Resources.Apply(ctx, change)
	if err == nil && len(written.GetProblems()) == 0 {
		logChanges(written, by)
		s.awaitLive(ctx, written)
	}
	return written, explain(err)
}

func mayChange(ctx context.Context, kind string) error {
	if needsOwner(kind) && !rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER) {
		return status.Errorf(codes.PermissionDenied, "only an owner may change %s, signed in on their own device; nothing was written", manifest.Plural(kind))
	}
	return nil
}

// Import implements WorkspaceService. It plans first, and then writes only over the versions planned for.
func (s *Service) Import(ctx context.Context, request *workspacev1.ImportRequest) (*workspacev1.ImportResponse, error) {
	set, problems := read(cmp.Or(request.GetFile(), "the file"), request.GetContent(), len(request.GetRemovals()) > 0)
	if len(problems) > 0 {
		return &workspacev1.ImportResponse{Problems: problems}, nil
	}
	apply := &resourcesv1.ApplyRequest{Objects: set.Declared(), Removals: request.GetRemovals(), Preview: true}
	defer s.serialise(ctx)()
	tried, err := s.try(ctx, apply)
	if err != nil || len(tried.GetProblems()) > 0 {
		return &workspacev1.ImportResponse{Problems: set.Locate(tried.GetProblems())}, err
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
	proposed, problems, err := s.commit(ctx, apply, planned)
	if err != nil || len(problems) > 0 {
		return &workspacev1.ImportResponse{Problems: set.Locate(problems)}, err
	}
	return &workspacev1.ImportResponse{Plan: planned, Proposal: proposed}, nil
}

func read(file string, content []byte, mayBeEmpty bool) (manifest.Set, []*resourcesv1.Problem) {
	var reader manifest.Reader
	reader.Read(file, bytes.NewReader(content))
	set, problems := reader.Finish()
	if len(set.Entries)+len(problems) == 0 && !mayBeEmpty {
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
func logChanges(response *resourcesv1.ApplyResponse, by string) {
	for _, applied := range response.GetApplied() {
		if applied.GetEffect() != plan.Unchanged {
			slog.Info("manifest "+applied.GetEffect(), "resource", manifest.KeyOf(applied), "by", by)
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
