package dashboard

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
)

const (
	// closeCodeBase plus a gRPC code is the WebSocket close code that carries it.
	closeCodeBase  = 4000
	maxReasonBytes = 123
	// pingInterval also keeps a proxy from closing a socket that is waiting for a timer to ring.
	pingInterval = 20 * time.Second
)

var errNotARequest = status.Error(codes.InvalidArgument, "send each nova.satellite.v1.ConnectRequest as one binary message")

var errNoWebSocket = status.Error(codes.InvalidArgument, "open this route as a WebSocket, and have any proxy pass the Upgrade header on")

// talk makes the browser a satellite: each binary message is one message of SatelliteService.Connect.
func (s *server) talk(w http.ResponseWriter, r *http.Request) {
	// Accept refuses a page of another origin.
	socket, err := websocket.Accept(&handshake{ResponseWriter: w}, r, nil)
	if err != nil {
		return
	}
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	// Cancelling a read or a write drops the socket, before it can be closed with a reason.
	patient := context.WithoutCancel(ctx)

	var group sync.WaitGroup
	if stream, err := s.satellite.Connect(ctx); err != nil {
		end(err)
	} else {
		group.Go(func() { end(s.watchSession(ctx)) })
		group.Go(func() { end(keepAlive(ctx, socket)) })
		group.Go(func() { end(toBrowser(patient, stream, socket)) })
		group.Go(func() {
			// After io.EOF from Send, Recv has the real cause.
			if err := toTurn(patient, socket, stream); err != nil {
				end(err)
			}
		})
	}
	<-ctx.Done()
	cause := status.Convert(context.Cause(ctx))
	reason := cause.Message()
	_ = socket.Close(closeCodeBase+websocket.StatusCode(cause.Code()), strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], ""))
	group.Wait()
}

// handshake puts one of Nova's errors in place of the library's refusal.
type handshake struct {
	http.ResponseWriter
	refused bool
}

func (h *handshake) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (h *handshake) WriteHeader(code int) {
	switch h.refused = code >= http.StatusBadRequest; {
	case code == http.StatusForbidden:
		writeError(h.ResponseWriter, errCrossOrigin)
	case h.refused:
		writeError(h.ResponseWriter, errNoWebSocket)
	default:
		h.ResponseWriter.WriteHeader(code)
	}
}

func (h *handshake) Write(content []byte) (int, error) {
	if h.refused {
		return len(content), nil
	}
	return h.ResponseWriter.Write(content)
}

func toTurn(ctx context.Context, socket *websocket.Conn, stream satellitev1.SatelliteService_ConnectClient) error {
	for {
		kind, data, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		request := &satellitev1.ConnectRequest{}
		if kind != websocket.MessageBinary || proto.Unmarshal(data, request) != nil {
			return errNotARequest
		}
		if err := stream.Send(request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func toBrowser(ctx context.Context, stream satellitev1.SatelliteService_ConnectClient, socket *websocket.Conn) error {
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return errTurnAway
		}
		if err != nil {
			return err
		}
		data, err := proto.Marshal(response)
		if err != nil {
			return err
		}
		if err := socket.Write(ctx, websocket.MessageBinary, data); err != nil {
			return err
		}
	}
}

// keepAlive returns once the browser has gone without a word, so that turn stops counting on it.
func keepAlive(ctx context.Context, socket *websocket.Conn) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pingInterval):
		}
		answer, cancel := context.WithTimeout(ctx, pingInterval)
		err := socket.Ping(answer)
		cancel()
		if err != nil {
			return err
		}
	}
}
