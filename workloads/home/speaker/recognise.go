package speaker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/voiceprint"
)

// shortestDenial is the least speech that can show a voice not to be someone's. Their own short
// phrases score low too.
const shortestDenial = 1500 * time.Millisecond

// Watch implements RecognitionService.
func (s *Service) Watch(_ *speakerv1.WatchRequest, stream speakerv1.RecognitionService_WatchServer) error {
	var sent *speakerv1.Roster
	for {
		compiled, recompiled := s.compiled.Get()
		all, edited := s.profiles.Get()
		purges, purged := s.purges.Get()
		roster := &speakerv1.Roster{Enrolled: len(all) > 0, Purges: purges}
		if compiled != nil {
			for _, person := range people(compiled) {
				if person != rpc.Owner || compiled.Spec.Person(person).DisplayName != "" {
					roster.Names = append(roster.Names, compiled.PersonName(person))
				}
			}
			roster.Limited = all.first(func(p profile) bool { return compiled.Spec.Person(p.Person).Limits != nil }) != nil
		}
		if !proto.Equal(sent, roster) {
			sent = roster
			if err := stream.Send(&speakerv1.WatchResponse{Roster: roster}); err != nil {
				return err
			}
		}
		select {
		case <-stream.Context().Done():
			return nil
		case <-recompiled:
		case <-edited:
		case <-purged:
		}
	}
}

func (s *Service) read(wire *speakerv1.Sample) (voiceprint.Sample, model) {
	sample, recommended := voiceprint.Read(wire.GetEmbedding(), wire.GetSource())
	of := model{ID: sample.Model, Threshold: recommended.Match, Margin: recommended.Margin}
	if of.ID != "" {
		s.heard.Set(of)
	}
	return sample, of
}

// Identify implements RecognitionService.
func (s *Service) Identify(_ context.Context, request *speakerv1.IdentifyRequest) (*speakerv1.IdentifyResponse, error) {
	if s.compiled.Now() == nil {
		return nil, errStarting
	}
	sample, of := s.read(request.GetSample())
	all, thresholds := s.standing(s.profiles.Now()), s.thresholds(of)
	result, _ := all.match(sample, thresholds)
	response := &speakerv1.IdentifyResponse{Reason: string(result.Reason), Score: result.Score}
	if p := all.find(result.Profile); p != nil {
		response.Profile, response.Name, response.Person = p.ID, p.Name, p.Person
	}
	for _, p := range all {
		score, usable := voiceprint.Score(p.Profile, sample)
		if usable && sample.Speech >= shortestDenial && p.Enrolled(of.ID) >= voiceprint.EnrolmentSamples && clearlyUnlike(score, thresholds) {
			response.Unlike = append(response.Unlike, p.ID)
		}
	}
	return response, nil
}

// Learn implements RecognitionService.
func (s *Service) Learn(ctx context.Context, request *speakerv1.LearnRequest) (*speakerv1.LearnResponse, error) {
	sample, of := s.read(request.GetSample())
	return &speakerv1.LearnResponse{}, s.edit(ctx, func(all profiles) (profiles, error) {
		_, rivals := all.match(sample, s.thresholds(of))
		if refined, taught := voiceprint.Learn(rivals, sample, s.thresholds(of), time.Now()); taught {
			all.find(refined.ID).Profile = refined
		}
		return all, nil
	})
}

// Introduce implements RecognitionService.
func (s *Service) Introduce(ctx context.Context, request *speakerv1.IntroduceRequest) (*speakerv1.IntroduceResponse, error) {
	compiled, name, guided := s.compiled.Now(), request.GetName(), request.GetPerson() != ""
	switch {
	case compiled == nil:
		return nil, errStarting
	case guided && !present(compiled, request.GetPerson()):
		return nil, noSuchPerson(request.GetPerson())
	case guided:
		name = fmt.Sprintf("%.*s", maxName, compiled.PersonName(request.GetPerson()))
	}
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	sample, of := s.read(request.GetSample())
	response, thresholds, now := &speakerv1.IntroduceResponse{}, s.thresholds(of), time.Now()
	return response, s.edit(ctx, func(all profiles) (profiles, error) {
		all = s.standing(all)
		p := all.find(request.GetId())
		// An adult who guides an enrolment may well be adding someone who sounds like another.
		if p == nil && !guided {
			p = all.introducedBefore(name, sample, thresholds)
		}
		if p != nil && approved(*p) {
			response.Reception, response.Profile = speakerv1.Reception_RECEPTION_KNOWN, p.describe()
			return all, nil
		}
		begun := p == nil
		if begun {
			p = &profile{Profile: voiceprint.Profile{ID: strings.ToLower(rand.Text())}, Name: name, Zone: request.GetZone(), Created: now, Expires: now.Add(unclaimedLife)}
		}
		switch enrolled, err := voiceprint.Enrol(p.Profile, sample, thresholds, now); {
		case errors.Is(err, voiceprint.Unlike):
			response.Reception = speakerv1.Reception_RECEPTION_UNLIKE
		case err != nil:
			response.Reception = speakerv1.Reception_RECEPTION_TOO_SHORT
		case begun && len(all.prints(unclaimed)) >= maxUnclaimed:
			return nil, status.Errorf(codes.ResourceExhausted, "%d voices await approval already, so an adult must delete some first", maxUnclaimed)
		default:
			if p.Profile, p.Model = enrolled, of; begun {
				all = append(all, *p)
			}
			response.Reception, response.Profile = speakerv1.Reception_RECEPTION_TAKEN, p.describe()
		}
		return all, nil
	})
}

// introducedBefore finds the voice's approved profile, or else one that it began under this name.
func (all profiles) introducedBefore(name string, sample voiceprint.Sample, thresholds voiceprint.Thresholds) *profile {
	if result := voiceprint.Match(all.prints(approved), sample, thresholds); result.Known() {
		return all.find(result.Profile)
	}
	namesakes := all.prints(func(p profile) bool { return unclaimed(p) && strings.EqualFold(p.Name, name) })
	return all.find(voiceprint.Match(namesakes, sample, thresholds).Profile)
}
