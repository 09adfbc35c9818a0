package presence

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
)

const (
	defaultMoodLength = time.Minute
	maxMoodLength     = 24 * time.Hour
	maxMoods          = 256
)

type mood struct {
	name, zone string
	until      time.Time
}

// AddMood implements PresenceService. Other parts of home may call it directly.
func (s *Service) AddMood(_ context.Context, request *presencev1.AddMoodRequest) (*presencev1.AddMoodResponse, error) {
	if err := checkMood(request.GetMood()); err != nil {
		return nil, err
	}
	zone, err := s.findZone(request.GetZone())
	if err != nil {
		return nil, err
	}
	length := defaultMoodLength
	if request.GetDuration() != nil {
		length = request.GetDuration().AsDuration()
	}
	if length <= 0 || length > maxMoodLength {
		return nil, status.Errorf(codes.InvalidArgument, "a mood cannot last %s; give a duration above zero and up to 24 hours, such as \"90s\"", length)
	}
	added := mood{name: request.GetMood(), zone: zone, until: time.Now().Add(length)}

	s.editing.Lock()
	defer s.editing.Unlock()
	others := s.moodsBut(func(m mood) bool { return m.name == added.name && m.zone == zone })
	if len(others) >= maxMoods {
		return nil, status.Errorf(codes.ResourceExhausted, "%d moods are in force already; end one first", maxMoods)
	}
	s.moods.Set(append(others, added))
	return &presencev1.AddMoodResponse{ExpiresAt: timestamppb.New(added.until)}, nil
}

// EndMood implements PresenceService.
func (s *Service) EndMood(_ context.Context, request *presencev1.EndMoodRequest) (*presencev1.EndMoodResponse, error) {
	name := request.GetMood()
	if err := checkMood(name); err != nil && name != "" {
		return nil, err
	}
	zone, err := s.findZone(request.GetZone())
	if err != nil {
		return nil, err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	s.moods.Set(s.moodsBut(func(m mood) bool { return m.zone == zone && (name == "" || m.name == name) }))
	return &presencev1.EndMoodResponse{}, nil
}

// moodsBut copies the moods that are in force, without those that match.
func (s *Service) moodsBut(match func(mood) bool) []mood {
	return slices.DeleteFunc(inForce(s.moods.Now(), time.Now()), match)
}

func inForce(moods []mood, now time.Time) []mood {
	return slices.DeleteFunc(slices.Clone(moods), func(m mood) bool { return !now.Before(m.until) })
}

// firstExpiry never fires when there are no moods.
func firstExpiry(moods []mood) <-chan time.Time {
	if len(moods) == 0 {
		return nil
	}
	return time.After(time.Until(slices.MinFunc(moods, func(a, b mood) int { return a.until.Compare(b.until) }).until))
}

func checkMood(name string) error {
	if _, known := moodLooks[name]; !known {
		return status.Errorf(codes.InvalidArgument, "there is no mood %.40q; choose one of %s", name, strings.Join(slices.Sorted(maps.Keys(moodLooks)), ", "))
	}
	return nil
}

func (s *Service) findZone(idOrName string) (string, error) {
	if idOrName == "" {
		return wholeHouse, nil
	}
	zone := s.House.Now().FindZone(idOrName)
	if zone == nil {
		return "", status.Errorf(codes.InvalidArgument, "there is no zone %.100q; nova discover lists them", idOrName)
	}
	return zone.GetId(), nil
}
