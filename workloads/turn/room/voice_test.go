package room_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/room"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// Loudness stands for a voice. Robin is enrolled, and the visitor is not.
const robin, visitor = loud * 3, loud

type household struct {
	speakerv1.RecognitionServiceClient
	rig *rig
}

func (h household) Learn(_ context.Context, request *speakerv1.LearnRequest, _ ...grpc.CallOption) (*speakerv1.LearnResponse, error) {
	h.rig.note("learnt from %s", request.GetSample().GetSource())
	return &speakerv1.LearnResponse{}, nil
}

func (household) Identify(_ context.Context, request *speakerv1.IdentifyRequest, _ ...grpc.CallOption) (*speakerv1.IdentifyResponse, error) {
	if request.GetSample().GetEmbedding().GetVector()[0] > visitor {
		return &speakerv1.IdentifyResponse{Profile: "r", Name: "Robin", Person: "robin"}, nil
	}
	return &speakerv1.IdentifyResponse{Reason: "it is unlike", Unlike: []string{"r"}}, nil
}

// tellVoices gives the rooms a speaker engine that takes so long, and notes whose each turn is as it starts.
func (r *rig) tellVoices(delay time.Duration) {
	r.configure(func(s *householdv1.Settings) { s.Engines = []*householdv1.Engine{{Role: "speaker", Active: true}} })
	r.hub.Speakers = &speakers.Recogniser{Home: household{rig: r}, Settings: r.hub.Settings, Embed: func(ctx context.Context, pcm []byte) (*enginev1.EmbedResponse, error) {
		select {
		case <-time.After(delay):
			return &enginev1.EmbedResponse{Vector: []float32{float32(slices.Max(audio.Samples(pcm)))}}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}
	r.hub.Speakers.Roster.Set(&speakerv1.Roster{Enrolled: true})
	r.hub.RunTurn = func(ctx context.Context, request machine.Request) *turnv1.Turn {
		r.note("by %q, teaching %t", rpc.WithVoice("", request.Voice.Now().Voice), request.Teaches)
		if request.Teaches {
			request.Voice.Teach(ctx)
		}
		return r.runTurn(ctx, request)
	}
}

func (s *satellite) saysAs(who float64, text string) {
	time.Sleep(s.hears(voice(text, who)) + 3*time.Second)
}

func TestAFollowUpStaysWithTheVoiceThatBegan(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.tellVoices(100 * time.Millisecond)
		kitchen := r.satellite("kitchen")
		kitchen.saysAs(robin, "Nova, what time is it")
		kitchen.saysAs(visitor, "Turn on the lounge lamp.")
		kitchen.saysAs(robin, "Turn off the lights in the study.")
		kitchen.saysAs(visitor, "Yes.")
		kitchen.saysAs(visitor, "Nova, turn on the lounge lamp")
		kitchen.saysAs(robin, "Turn off the lights in the study.")
		r.wantActs("kitchen: what time is it", "kitchen: turn off the lights in the study", "kitchen: yes", "kitchen: turn on the lounge lamp")
		r.wantNotes("by", `"voice of robin", teaching true`, `"voice of robin", teaching false`, `"after the voice of robin", teaching false`, `"", teaching true`)
	})
}

func TestTwoRoomsKeepTheirOwnVoices(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.tellVoices(100 * time.Millisecond)
		kitchen, hall := r.satellite("kitchen"), r.satellite("hall")
		kitchen.saysAs(robin, "Nova, what time is it")
		hall.saysAs(visitor, "Nova, how long is left")
		kitchen.saysAs(robin, "Turn on the lounge lamp.")
		r.wantActs("kitchen: what time is it", "hall: how long is left", "kitchen: turn on the lounge lamp")
	})
}

func TestNeitherTalkNorSpeechOverNovasOwnTeaches(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.tellVoices(100 * time.Millisecond)
		r.reply = longReply
		kitchen, hall := r.satellite("kitchen"), r.satellite("hall")
		hall.saysAs(robin, "Have you seen my keys anywhere?")
		time.Sleep(10 * time.Second)
		time.Sleep(kitchen.hears(voice("Nova, what time is it", robin)) + time.Second)
		kitchen.saysAs(robin, "Nova, how long is left")
		r.wantActs("kitchen: what time is it", "kitchen: how long is left")
		r.wantNotes("learnt from", "kitchen")
	})
}

func TestAVoiceIsToldFromSoundThatCameAllAtOnce(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.tellVoices(0)
		file := r.connect(room.Peer{Name: "cli", Zone: "kitchen", Passing: true})
		file.press(satellitev1.TalkState_TALK_STATE_HELD)
		for i, pcm := range voice("turn on the lounge lamp", robin) {
			file.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: &satellitev1.Frame{Sequence: uint64(i), Pcm: pcm}}}
		}
		file.press(satellitev1.TalkState_TALK_STATE_RELEASED)
		r.wantNotes("by", `"voice of robin", teaching true`)
	})
}

func TestASpeakerEngineThatHangsDelaysNoTurn(t *testing.T) {
	var delays [2]time.Duration
	for i := range delays {
		inRooms(t, func(_ *testing.T, r *rig) {
			if i == 1 {
				r.tellVoices(time.Hour)
			}
			ended := r.satellite("kitchen").says("Nova, turn on the lounge lamp")
			delays[i] = r.wantActs("kitchen: turn on the lounge lamp")[0].at.Sub(ended)
		})
	}
	// The clock is simulated, and only the order of two events in one instant can move a turn by a frame.
	if (delays[1] - delays[0]).Abs() > audio.FrameDuration {
		t.Errorf("the turn began after %v, and after %v without a speaker engine", delays[1], delays[0])
	}
}
