package speaker

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/voiceprint"
	"nova.home.arpa/nova/workloads/home/config"
)

func noSuchPerson(name string) error {
	return status.Errorf(codes.NotFound, "no Person is named %.60q, or their time is up", name)
}

// answersFor reports whether the visitor may say which voice is a person's. That voice will hear the
// person's calendar, so one adult does not say it for another.
func answersFor(ctx context.Context, compiled *config.Compiled, person string) bool {
	visitor, role := rpc.Visitor(ctx), compiled.Spec.Person(person).Role
	switch {
	case visitor.GetPanel() != "" || visitor.GetToken() != "" || !rpc.May(ctx, accessv1.Right_RIGHT_CONFIGURE):
		return false
	case person == visitor.GetPerson() || rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER):
		return true
	}
	return person != rpc.Owner && role != v1.RoleOwner && role != v1.RoleAdult
}

func requireAnswersFor(ctx context.Context, compiled *config.Compiled, person string) error {
	if !answersFor(ctx, compiled, person) {
		return status.Errorf(codes.PermissionDenied, "only %s or an owner may do this, signed in on their own device", compiled.PersonName(person))
	}
	return nil
}

// ListProfiles implements ProfileService.
func (s *Service) ListProfiles(ctx context.Context, _ *speakerv1.ListProfilesRequest) (*speakerv1.ListProfilesResponse, error) {
	compiled, heard := s.compiled.Now(), s.heard.Now()
	if compiled == nil {
		return nil, errStarting
	}
	response := &speakerv1.ListProfilesResponse{
		ModelThreshold: heard.Threshold, ModelMargin: heard.Margin,
		HasEngine: slices.ContainsFunc(compiled.Settings.GetEngines(), func(e *householdv1.Engine) bool {
			return e.GetActive() && e.GetRole() == string(v1.RoleSpeaker)
		}),
	}
	for _, p := range s.standing(s.profiles.Now()) {
		described := p.describe()
		described.Outdated, described.Editable = p.Enrolled(heard.ID) == 0, answersFor(ctx, compiled, p.Person)
		response.Profiles = append(response.Profiles, described)
	}
	for _, person := range people(compiled) {
		response.People = append(response.People, &speakerv1.Person{Name: person, DisplayName: compiled.PersonName(person), Editable: answersFor(ctx, compiled, person)})
	}
	return response, nil
}

// change edits a profile that the visitor answers for.
func (s *Service) change(ctx context.Context, id string, alter func(*config.Compiled, profiles, *profile) (profiles, error)) error {
	compiled := s.compiled.Now()
	if compiled == nil {
		return errStarting
	}
	return s.edit(ctx, func(all profiles) (profiles, error) {
		all = s.standing(all)
		p := all.find(id)
		if p == nil {
			return nil, status.Error(codes.NotFound, "there is no such voice: it was deleted, or its time ran out")
		}
		if err := requireAnswersFor(ctx, compiled, p.Person); err != nil {
			return nil, err
		}
		return alter(compiled, all, p)
	})
}

// ApproveProfile implements ProfileService.
func (s *Service) ApproveProfile(ctx context.Context, request *speakerv1.ApproveProfileRequest) (*speakerv1.ApproveProfileResponse, error) {
	person := request.GetPerson()
	return &speakerv1.ApproveProfileResponse{}, s.change(ctx, request.GetId(), func(compiled *config.Compiled, all profiles, p *profile) (profiles, error) {
		if !present(compiled, person) {
			return nil, noSuchPerson(person)
		}
		if err := requireAnswersFor(ctx, compiled, person); err != nil {
			return nil, err
		}
		switch {
		case p.Person == person:
		case approved(*p):
			return nil, status.Errorf(codes.FailedPrecondition, "this voice is approved as %s already; delete it if that is wrong", compiled.PersonName(p.Person))
		case all.first(func(other profile) bool { return other.Person == person }) != nil:
			return nil, status.Errorf(codes.FailedPrecondition, "%s has a voice already; merge this one into it, or delete that one first", compiled.PersonName(person))
		default:
			p.Person, p.Former, p.Name, p.Expires = person, "", compiled.PersonName(person), time.Time{}
		}
		return all, nil
	})
}

// RenameProfile implements ProfileService.
func (s *Service) RenameProfile(ctx context.Context, request *speakerv1.RenameProfileRequest) (*speakerv1.RenameProfileResponse, error) {
	return &speakerv1.RenameProfileResponse{}, s.change(ctx, request.GetId(), func(_ *config.Compiled, all profiles, p *profile) (_ profiles, err error) {
		p.Name, err = cleanName(request.GetName())
		return all, err
	})
}

// DeleteProfile implements ProfileService.
func (s *Service) DeleteProfile(ctx context.Context, request *speakerv1.DeleteProfileRequest) (*speakerv1.DeleteProfileResponse, error) {
	return &speakerv1.DeleteProfileResponse{}, s.change(ctx, request.GetId(), func(_ *config.Compiled, all profiles, p *profile) (profiles, error) {
		return all.without(p.ID), nil
	})
}

// MergeProfiles implements ProfileService.
func (s *Service) MergeProfiles(ctx context.Context, request *speakerv1.MergeProfilesRequest) (*speakerv1.MergeProfilesResponse, error) {
	return &speakerv1.MergeProfilesResponse{}, s.change(ctx, request.GetInto(), func(_ *config.Compiled, all profiles, into *profile) (profiles, error) {
		switch from := all.find(request.GetId()); {
		case from == nil || from == into:
			return nil, status.Error(codes.NotFound, "there is no such other voice: it was deleted, or its time ran out")
		case approved(*from):
			return nil, status.Errorf(codes.FailedPrecondition, "%s's voice is approved, so it can only take another in", from.Name)
		case s.differ(*from, *into):
			return nil, status.Errorf(codes.FailedPrecondition, "this voice does not sound like %s's; if it is theirs, delete the old one and approve this", into.Name)
		default:
			into.Profile, into.Model = voiceprint.Merge(into.Profile, from.Profile), from.Model
			return all.without(from.ID), nil
		}
	})
}

// differ reports whether a profile's sentences are on average clearly not another's. Profiles of two
// models cannot be compared.
func (s *Service) differ(from, into profile) bool {
	var sum, count float64
	for _, template := range from.Templates {
		score, usable := voiceprint.Score(into.Profile, voiceprint.Sample{Model: template.Model, Vector: template.Vector})
		if usable && template.Enrolled {
			sum, count = sum+score, count+1
		}
	}
	return count > 0 && clearlyUnlike(sum/count, s.thresholds(from.Model))
}
