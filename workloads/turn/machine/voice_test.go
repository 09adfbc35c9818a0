package machine_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// kitsHome hears Kit in every voice, and does what it is asked.
type kitsHome struct {
	grpc.ClientConnInterface
	askedBy string
}

func (h *kitsHome) Invoke(_ context.Context, _ string, request, response any, _ ...grpc.CallOption) error {
	switch response := response.(type) {
	case *speakerv1.IdentifyResponse:
		response.Profile, response.Name, response.Person = "k", "Kit", "kit"
	case *housev1.ExecuteResponse:
		h.askedBy = request.(*housev1.ExecuteRequest).GetPrincipal()
		response.Outcomes = []*housev1.Outcome{{Device: "lamp", Capability: house.Power, Wanted: house.On(true), Verdict: housev1.Verdict_VERDICT_VERIFIED}}
	}
	return nil
}

func TestACommandWaitsForItsVoiceOnlyWhereLimitsCouldRuleItOut(t *testing.T) {
	const slow, hangs = 300 * time.Millisecond, time.Hour
	for _, c := range []struct {
		engine, waits     time.Duration
		limited           bool
		askedBy, tracedAs string
	}{
		{hangs, 0, false, "", ""},
		{slow, 0, false, "", "voice of kit"},
		{slow, slow, true, "voice of kit", "voice of kit"},
		{hangs, speakers.BeforeActing, true, "", ""},
	} {
		inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
			home := &kitsHome{}
			recogniser := &speakers.Recogniser{Home: speakerv1.NewRecognitionServiceClient(home), Settings: m.Settings}
			recogniser.Embed = func(ctx context.Context, _ []byte) (*enginev1.EmbedResponse, error) {
				select {
				case <-time.After(c.engine):
				case <-ctx.Done():
				}
				return &enginev1.EmbedResponse{}, ctx.Err()
			}
			recogniser.Roster.Set(&speakerv1.Roster{Enrolled: true, Limited: c.limited})
			m.Settings.Set(&householdv1.Settings{Engines: []*householdv1.Engine{{Role: "speaker", Active: true}}})
			m.House.Set(house.New(nil, []*housev1.Device{{
				Id: "lamp", Name: "Lamp", Kind: house.KindLight, Available: true, Spoken: true,
				Capabilities: []*housev1.Capability{{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(false)}},
			}}, &housev1.Link{Up: true}))
			m.Dialogue = dialogue.New(dialogue.Deps{Home: home, Speakers: recogniser})
			request.Text, request.Voice = "turn on the lamp", recogniser.Hear(speakers.Clip{Frames: slices.Repeat([][]byte{make([]byte, audio.FrameBytes)}, 100)})

			began := time.Now()
			reply := m.Run(t.Context(), request).GetReply()
			if waited := time.Since(began); waited != c.waits || !strings.HasPrefix(reply, "Switched on") || home.askedBy != c.askedBy {
				t.Errorf("%+v: %q came after %v, and the gate was asked by %q", c, reply, waited, home.askedBy)
			}
			if recogniser.Wait(); s.committed.GetHeard() != request.Text || s.committed.GetTrace().GetPrincipal() != c.tracedAs {
				t.Errorf("%+v: the record is %v", c, s.committed)
			}
		})
	}
}
