// Package talk plays a recording to Nova as a satellite with its talk button held.
package talk

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
)

// Say sends 16 kHz mono audio as one addressed turn. The reply's WAV is empty when nothing was spoken.
func Say(ctx context.Context, turn grpc.ClientConnInterface, zone string, pcm []byte) (*turnv1.SayResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := satellitev1.NewSatelliteServiceClient(turn).Connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, request := range requests(zone, pcm) {
		if stream.Send(request) != nil {
			break // Recv gives the cause.
		}
	}
	var spoken []byte
	var rate uint32
	for {
		response, err := stream.Recv()
		if err != nil {
			return nil, fmt.Errorf("talk to Nova: %w", err)
		}
		if play := response.GetPlay(); len(play.GetPcm()) > 0 {
			spoken, rate = append(spoken, play.GetPcm()...), play.GetSampleRate()
		}
		if ended := response.GetTurn(); ended != nil && len(spoken) == 0 {
			return &turnv1.SayResponse{Turn: ended}, nil
		} else if ended != nil {
			return &turnv1.SayResponse{Turn: ended, Wav: audio.WAV(spoken, int(rate))}, nil
		}
	}
}

func requests(zone string, pcm []byte) []*satellitev1.ConnectRequest {
	button := func(state satellitev1.TalkState) *satellitev1.ConnectRequest {
		return &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Talk{Talk: &satellitev1.Talk{State: state}}}
	}
	all := []*satellitev1.ConnectRequest{
		{Kind: &satellitev1.ConnectRequest_Hello{Hello: &satellitev1.Hello{ProtocolVersion: 1, Zone: zone}}},
		button(satellitev1.TalkState_TALK_STATE_HELD),
	}
	var sequence int64
	for piece := range slices.Chunk(pcm, audio.FrameBytes) {
		frame := &satellitev1.Frame{Sequence: uint64(sequence), CapturedMicros: sequence * audio.FrameDuration.Microseconds(), Pcm: make([]byte, audio.FrameBytes)}
		copy(frame.Pcm, piece)
		all = append(all, &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: frame}})
		sequence++
	}
	return append(all, button(satellitev1.TalkState_TALK_STATE_RELEASED))
}
