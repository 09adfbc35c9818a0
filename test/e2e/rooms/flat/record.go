package flat

import (
	"context"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
)

// Answer is a turn, as a satellite was told of it.
type Answer struct {
	*turnv1.Turn
	Room int
	// FirstAudio is when its reply began to come, or zero.
	FirstAudio time.Time
}

// record is what Nova has sent to the satellites.
type record struct {
	mu      sync.Mutex
	answers []Answer
	// busy has the rooms that are listening, thinking or speaking.
	busy map[int]bool
}

func (r *record) since(count int) (answers []Answer, busy bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.answers[count:]), len(r.busy) > 0
}

// tapped notes what one satellite receives.
type tapped struct {
	client satellitev1.SatelliteServiceClient
	record *record
	room   int
}

func (t tapped) Connect(ctx context.Context, options ...grpc.CallOption) (satellitev1.SatelliteService_ConnectClient, error) {
	stream, err := t.client.Connect(ctx, options...)
	return &tappedStream{SatelliteService_ConnectClient: stream, by: t}, err
}

type tappedStream struct {
	satellitev1.SatelliteService_ConnectClient
	by         tapped
	sound      string
	firstAudio time.Time
}

func (s *tappedStream) Recv() (*satellitev1.ConnectResponse, error) {
	message, err := s.SatelliteService_ConnectClient.Recv()
	r := s.by.record
	r.mu.Lock()
	defer r.mu.Unlock()
	switch play, presence := message.GetPlay(), message.GetPresence(); {
	case play != nil && play.GetId() != s.sound:
		s.sound, s.firstAudio = play.GetId(), time.Now()
	case message.GetTurn() != nil:
		r.answers, s.firstAudio = append(r.answers, Answer{message.GetTurn(), s.by.room, s.firstAudio}), time.Time{}
	case presence.GetState() == satellitev1.PresenceState_PRESENCE_STATE_IDLE:
		delete(r.busy, s.by.room)
	case presence != nil:
		r.busy[s.by.room] = true
	}
	return message, err
}
