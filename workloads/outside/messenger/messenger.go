// Package messenger speaks to ntfy, Telegram and Discord. Home decides what is sent and when, and
// what a message means.
package messenger

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	outsidev1.MessengerService_Deliver_FullMethodName: {pki.Home},
	outsidev1.MessengerService_Listen_FullMethodName:  {pki.Home},
}

// Service implements MessengerService.
type Service struct {
	outsidev1.UnimplementedMessengerServiceServer
	SecretsDir string

	// directChannels holds Discord's channel for each bot and user, since it limits how often one is opened.
	directChannels sync.Map
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterMessengerServiceServer(server, s) }

type protocol interface {
	// check tries the token, and sends nobody anything.
	check(context.Context) error
	deliver(context.Context, *outsidev1.DeliverRequest) error
}

// A chat is a protocol whose messages prove who sent them.
type chat interface {
	// listen returns only with an error.
	listen(context.Context, *subscriber) error
}

func (s *Service) protocol(kind outsidev1.Messenger_Kind, l *link) (protocol, error) {
	switch kind {
	case outsidev1.Messenger_KIND_NTFY:
		return ntfy{l}, nil
	case outsidev1.Messenger_KIND_TELEGRAM:
		return telegram{l}, nil
	case outsidev1.Messenger_KIND_DISCORD:
		return discord{l, &s.directChannels}, nil
	default:
		return nil, errors.New("outside does not know this service; run the same release everywhere")
	}
}

// with returns nil when the work is done, and otherwise words that hold no token.
func (s *Service) with(messenger *outsidev1.Messenger, work func(protocol) error) *outsidev1.Setback {
	l, err := open(messenger, s.SecretsDir)
	if err != nil {
		return &outsidev1.Setback{Problem: err.Error()}
	}
	defer l.client.CloseIdleConnections()
	p, err := s.protocol(messenger.GetKind(), l)
	if err == nil {
		err = work(p)
	}
	return l.setback(err)
}

// Deliver implements MessengerService.
func (s *Service) Deliver(ctx context.Context, request *outsidev1.DeliverRequest) (*outsidev1.DeliverResponse, error) {
	return &outsidev1.DeliverResponse{Setback: s.with(request.GetMessenger(), func(p protocol) error { return p.deliver(ctx, request) })}, nil
}

// Listen implements MessengerService.
func (s *Service) Listen(stream outsidev1.MessengerService_ListenServer) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	ctx, home := stream.Context(), &subscriber{stream, request.GetAccounts(), request.GetSince().AsTime()}
	setback := s.with(request.GetMessenger(), func(p protocol) error {
		if c, hears := p.(chat); hears && !request.GetSendOnly() {
			return c.listen(ctx, home)
		}
		if err := p.check(ctx); err != nil {
			return err
		}
		if err := home.connected(); err != nil {
			return err
		}
		<-ctx.Done()
		return ctx.Err()
	})
	return stream.Send(&outsidev1.ListenResponse{Kind: &outsidev1.ListenResponse_Setback{Setback: setback}})
}

// subscriber is home, as a chat sees it. It is for one goroutine.
type subscriber struct {
	stream   outsidev1.MessengerService_ListenServer
	accounts []string
	since    time.Time
}

func (s *subscriber) connected() error {
	return s.stream.Send(&outsidev1.ListenResponse{Kind: &outsidev1.ListenResponse_Connected{Connected: true}})
}

// hand returns once home has dealt with a message. Of a stranger's it passes on only the account.
func (s *subscriber) hand(message *outsidev1.ChatMessage) error {
	if !slices.Contains(s.accounts, message.GetAccount()) {
		return s.stream.Send(&outsidev1.ListenResponse{Kind: &outsidev1.ListenResponse_Stranger{Stranger: message.GetAccount()}})
	}
	if err := s.stream.Send(&outsidev1.ListenResponse{Kind: &outsidev1.ListenResponse_Message{Message: message}}); err != nil {
		return err
	}
	_, err := s.stream.Recv()
	return err
}
