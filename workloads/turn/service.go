package turn

import (
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/engine"
	"nova.home.arpa/nova/workloads/turn/interrupt"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/room"
	"nova.home.arpa/nova/workloads/turn/wake"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	// protocolVersion is the newest of the satellites' contract. Every earlier one is served too.
	protocolVersion = 1
	maxCharacters   = 2000
)

// resolveZone turns what a caller typed into a zone's id.
func (t *Turn) resolveZone(idOrName string) (string, error) {
	if !t.Ready() {
		return "", status.Error(codes.Unavailable, "Nova is starting; try again in a moment")
	}
	view := t.House.Now()
	zone := view.FindZone(idOrName)
	// Without Home Assistant the zones may not be known, and the turn will say so.
	if idOrName == "" || zone == nil && !view.Link().GetUp() {
		return "", nil
	}
	if zone == nil {
		return "", status.Errorf(codes.InvalidArgument, "there is no zone %q; nova discover lists them", idOrName)
	}
	return zone.GetId(), nil
}

// addressed readies words that came whole: they need no wake word, and "stop" ends any ring.
func (t *Turn) addressed(request machine.Request) machine.Request {
	if match := wake.Find(request.Text, t.Settings.Now().GetProfile().GetWakeWords()); match.Address == wake.Call && !match.Amid && match.Request != "" {
		request.Text = match.Request
	}
	if interrupt.Stops(request.Text, true) && t.hub.DismissAll() {
		request.Abort, request.Notice = turnv1.Ending_ENDING_ANSWERED, words.Stopped
	}
	return request
}

type typedService struct {
	turnv1.UnimplementedTurnServiceServer
	turn *Turn
}

type typedRequest interface {
	GetText() string
	GetZone() string
	GetRequestId() string
}

func (s *typedService) admit(ctx context.Context, request typedRequest) (machine.Request, error) {
	text, person := strings.TrimSpace(request.GetText()), rpc.Person(ctx)
	switch length := utf8.RuneCountInString(text); {
	case person == "":
		return machine.Request{}, status.Error(codes.Unauthenticated, "sign in to talk to Nova")
	case length == 0:
		return machine.Request{}, status.Error(codes.InvalidArgument, "there is no text; say something, such as: turn on the kitchen lights")
	case length > maxCharacters:
		return machine.Request{}, status.Errorf(codes.InvalidArgument, "the text has %d characters, and the limit is %d; say it in parts", length, maxCharacters)
	}
	zone, err := s.turn.resolveZone(request.GetZone())
	if err != nil {
		return machine.Request{}, err
	}
	return s.turn.addressed(machine.Request{Utterance: dialogue.Utterance{
		Text: text, Zone: zone, Principal: person, RequestID: request.GetRequestId(), Channel: housev1.Channel_CHANNEL_CHAT,
	}}), nil
}

func (s *typedService) StreamSay(request *turnv1.StreamSayRequest, stream turnv1.TurnService_StreamSayServer) error {
	addressed, err := s.admit(stream.Context(), request)
	if err != nil {
		return err
	}
	addressed.Show = func(sentence string) {
		// A failure ends the stream's context, and with it the reply.
		_ = stream.Send(&turnv1.StreamSayResponse{Kind: &turnv1.StreamSayResponse_Sentence{Sentence: sentence}})
	}
	return stream.Send(&turnv1.StreamSayResponse{Kind: &turnv1.StreamSayResponse_Turn{Turn: s.turn.machine.Run(stream.Context(), addressed)}})
}

func (s *typedService) Say(ctx context.Context, request *turnv1.SayRequest) (*turnv1.SayResponse, error) {
	addressed, err := s.admit(ctx, request)
	if err != nil {
		return nil, err
	}
	var spoken []byte
	var rate int
	if request.GetSpeak() {
		ctx = engine.AsOneReply(ctx)
		addressed.Speak = func(ctx context.Context, sentence string) error {
			return s.turn.speech.Synthesize(ctx, sentence, func(pcm []byte, pcmRate int) error {
				spoken, rate = append(spoken, pcm...), pcmRate
				return nil
			})
		}
	}
	response := &turnv1.SayResponse{Turn: s.turn.machine.Run(ctx, addressed)}
	if len(spoken) > 0 {
		response.Wav = audio.WAV(spoken, rate)
	}
	return response, nil
}

type satelliteService struct {
	satellitev1.UnimplementedSatelliteServiceServer
	turn *Turn
}

func (s *satelliteService) Connect(stream satellitev1.SatelliteService_ConnectServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	if version := first.GetHello().GetProtocolVersion(); version == 0 || version > protocolVersion {
		return status.Errorf(codes.FailedPrecondition, "the satellite speaks protocol version %d, and Nova those from 1 to %d; send Hello first, or upgrade Nova", version, protocolVersion)
	}
	peer, err := s.peer(stream.Context(), first.GetHello())
	if err != nil {
		return err
	}
	switch err := s.turn.hub.Serve(stream.Context(), peer, stream); {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, room.ErrRemoved):
		return status.Error(codes.PermissionDenied, err.Error())
	case errors.Is(err, room.ErrFull):
		return problem.Busy.Errorf("%v", err)
	case errors.Is(err, room.ErrFrame):
		return status.Error(codes.InvalidArgument, err.Error())
	default:
		return status.Error(codes.Aborted, err.Error())
	}
}

// peer takes a satellite's name from its certificate, never from its greeting.
func (s *satelliteService) peer(ctx context.Context, hello *satellitev1.Hello) (room.Peer, error) {
	caller := rpc.Caller(ctx)
	if caller.Role == pki.Satellite {
		for _, satellite := range s.turn.Settings.Now().GetSatellites() {
			if satellite.GetName() == caller.Name && satellite.GetDial() != nil {
				return room.Peer{}, status.Errorf(codes.PermissionDenied, "the Satellite %s is a device that Nova calls; declare another with 'paired: {}'", caller.Name)
			}
		}
		_, err := s.turn.resolveZone("")
		return room.Peer{Name: caller.Name, Declared: true, WantsNotice: hello.GetWantsNotice()}, err
	}
	peer := room.Peer{Name: "page", Principal: rpc.Person(ctx), Panel: rpc.Visitor(ctx).GetPanel()}
	if peer.Principal == "" {
		return peer, status.Error(codes.Unauthenticated, "sign in to talk to Nova")
	}
	if caller.Role == pki.CLI {
		peer.Name, peer.Passing = "cli", true
	}
	var err error
	peer.Zone, err = s.turn.resolveZone(hello.GetZone())
	return peer, err
}
