package resources

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// SetTrainings says where the VoiceTrainings stand, by namespace.
func (s *Service) SetTrainings(standings map[string][]*resourcesv1.Verdict) {
	same := func(a, b *resourcesv1.Verdict) bool { return proto.Equal(a, b) }
	if !maps.EqualFunc(s.trainings.Now(), standings, func(a, b []*resourcesv1.Verdict) bool { return slices.EqualFunc(a, b, same) }) {
		s.trainings.Set(standings)
		s.changes.Set(struct{}{})
	}
}
