package dashboard

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"nova.home.arpa/nova/internal/rpc"
)

var (
	errHomeAway = status.Error(codes.Unavailable,
		"Nova's home service is not answering, so nothing can be read or changed; if this lasts, run `nova status`")
	errTurnAway = status.Error(codes.Unavailable,
		"Nova's turn service is not answering, so talking and typing are off; the controls still work")
)

// workload is a connection that tells the other end who is signed in and nothing else, and that
// says plainly when the other end is away.
type workload struct {
	conn grpc.ClientConnInterface
	away error
}

func (w workload) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	var trailer metadata.MD
	err := w.conn.Invoke(outgoing(ctx), method, request, response, append(options, grpc.Trailer(&trailer))...)
	if len(trailer) > 0 {
		// The workload itself answered, and its words are better than ours.
		return err
	}
	return w.explain(err)
}

func (w workload) NewStream(ctx context.Context, stream *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	opened, err := w.conn.NewStream(outgoing(ctx), stream, method, options...)
	if err != nil {
		return nil, w.explain(err)
	}
	return workloadStream{opened, w}, nil
}

func (w workload) explain(err error) error {
	if code := status.Code(err); code == codes.Unavailable || code == codes.DeadlineExceeded {
		return w.away
	}
	return err
}

type workloadStream struct {
	grpc.ClientStream
	workload workload
}

func (s workloadStream) RecvMsg(message any) error {
	err := s.ClientStream.RecvMsg(message)
	if err == nil || len(s.Trailer()) > 0 {
		return err
	}
	return s.workload.explain(err)
}

// outgoing drops the metadata that grpc-gateway copies from a client's headers.
func outgoing(ctx context.Context) context.Context {
	ctx = metadata.NewOutgoingContext(ctx, metadata.MD{})
	if person := visitorOf(ctx).session.GetPerson(); person != "" {
		return rpc.ForPerson(ctx, person)
	}
	return ctx
}
